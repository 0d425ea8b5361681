#include "scene/mesh/placed_uniform.hpp"

#include <algorithm>
#include <optional>

#include "base/words.hpp"

namespace matiz::scene::mesh {
namespace {

using PlacedKind = PlacedUniform::Kind;

struct TransformSpelling {
  Space from;
  Space to;
  std::string_view names;  ///< Less such words as "matrix" and "inverse".
};

constexpr std::array<TransformSpelling, 6> kTransformSpellings{{
    {Space::Object, Space::World,
     "m model world object modelworld objecttoworld localtoworld modeltoworld worldfromlocal"},
    {Space::Object, Space::View, "mv modelview worldview objecttoview modeltoview"},
    {Space::Object, Space::Clip,
     "mvp pvm wvp modelviewproj worldviewproj projviewmodel projmodelview objecttoclip"},
    {Space::World, Space::View, "v view cameraview lookat worldtoview worldtocamera viewfromworld"},
    {Space::World, Space::Clip,
     "vp pv viewproj projview cameraviewproj camera worldtoclip clipfromworld"},
    {Space::View, Space::Clip, "p proj cameraproj perspective viewtoclip clipfromview"},
}};

/// Removes the first of `words` that `name` has, and says whether there was one.
bool takeWord(std::string& name, std::string_view words) {
  for (const std::string_view word : split(words, ' ')) {
    if (const size_t at = name.find(word); at != name.npos) {
      name.erase(at, word.size());
      return true;
    }
  }
  return false;
}

bool isAmong(std::string_view name, std::string_view list) {
  const std::vector<std::string_view> names = split(list, ' ');
  return std::find(names.begin(), names.end(), name) != names.end();
}

/// The letters of the last name in `path`, in lower case.
std::string lettersOf(std::string_view path) {
  std::string letters = lowerCase(path.substr(path.rfind('.') + 1));
  std::erase_if(letters, [](char c) { return c < 'a' || c > 'z'; });
  return letters;
}

/// A matrix whose name says only that it is one, or that it is for normals, depends on the others.
enum class Vagueness : uint8_t { None, AnyTransform, Normals };

struct Candidate {
  PlacedUniform uniform;
  Vagueness vagueness = Vagueness::None;
};

std::optional<Candidate> asTransform(std::string name) {
  PlacedUniform uniform;
  if (const size_t at = name.find("projection"); at != name.npos) name.replace(at, 10, "proj");
  const bool saysMatrix = takeWord(name, "matrix mat mtx transformation transform");
  takeWord(name, "transformation transform");
  uniform.isInverse = takeWord(name, "inverse inv");
  uniform.isTransposed = takeWord(name, "transposed transpose");
  const bool isForNormals = takeWord(name, "normal") || name == "n";
  if (isForNormals) uniform.isInverse = uniform.isTransposed = true;
  if (isForNormals && name.size() <= 1) return Candidate{uniform, Vagueness::Normals};
  if (saysMatrix && name.empty()) return Candidate{uniform, Vagueness::AnyTransform};
  if (name == "cameraworld") {
    name = "view";
    uniform.isInverse = !uniform.isInverse;
  }
  for (const auto& [from, to, names] : kTransformSpellings) {
    if (!isAmong(name, names)) continue;
    uniform.from = from;
    uniform.to = to;
    return Candidate{uniform};
  }
  return {};
}

std::optional<Candidate> asCameraValue(std::string_view name, const ir::Type& type) {
  constexpr std::string_view kPositions =
      "cameraposition camerapos campos camposition cameraworldposition eye eyeposition eyepos "
      "viewposition viewpos viewworldposition";
  if (type.width >= 3 && isAmong(name, kPositions)) return Candidate{{PlacedKind::CameraPosition}};
  if (type.width == 1 && name == "cameranear") return Candidate{{PlacedKind::Near}};
  if (type.width == 1 && name == "camerafar") return Candidate{{PlacedKind::Far}};
  return {};
}

std::optional<Candidate> recognise(const std::string& path, const ir::Type& type) {
  const Words words(path);
  if (words.hasAny("light lights shadow")) return {};
  std::string name = lettersOf(path);
  if (type.scalar == ir::ScalarKind::Bool && type.width == 1 && name == "isorthographic") {
    return Candidate{{PlacedKind::IsOrthographic}};
  }
  if (type.scalar != ir::ScalarKind::Float) return {};
  const bool isMatrix = type.kind == ir::TypeKind::Matrix;
  if (isMatrix && (type.width < 3 || type.count < 3)) return {};
  if (!isMatrix && words.hasAny("camera") && name.find("cam") == name.npos)
    name.insert(0, "camera");

  const auto match = [&](const std::string& text) {
    return isMatrix ? asTransform(text) : asCameraValue(text, type);
  };
  std::optional<Candidate> found = match(name);
  if (!found && (name.starts_with('u') || name.starts_with('g'))) found = match(name.substr(1));
  // A lone mat3 moves texture coordinates or sprites.
  if (found && found->vagueness == Vagueness::AnyTransform && type.width < 4) return {};
  return found;
}

void settle(std::vector<Candidate>& candidates) {
  const auto isForward = [](const Candidate& c) {
    return c.uniform.kind == PlacedKind::Transform && !c.uniform.isInverse &&
           c.uniform.from != c.uniform.to;
  };
  const auto reaches = [&](Space space) {
    return std::any_of(candidates.begin(), candidates.end(),
                       [&](const Candidate& c) { return isForward(c) && c.uniform.to == space; });
  };
  const bool hasProjection = reaches(Space::Clip);
  const bool hasModelView =
      std::any_of(candidates.begin(), candidates.end(), [&](const Candidate& c) {
        return isForward(c) && c.uniform.from == Space::Object && c.uniform.to == Space::View;
      });
  for (auto& [uniform, vagueness] : candidates) {
    if (vagueness == Vagueness::AnyTransform)
      uniform.to = hasProjection ? Space::World : Space::Clip;
    if (vagueness == Vagueness::Normals) uniform.to = hasModelView ? Space::View : Space::World;
  }
  for (Candidate& candidate : candidates) {
    if (!isForward(candidate) || !hasProjection) continue;
    Space& from = candidate.uniform.from;
    if (from == Space::View && !reaches(Space::View)) from = Space::World;
    if (from == Space::World && !reaches(Space::World) && !hasModelView) from = Space::Object;
  }
}

}  // namespace

std::vector<PlacedUniform> findPlacedUniforms(const ir::Module& module) {
  std::vector<Candidate> candidates;
  for (const ir::GlobalId id : module.globals.ids()) {
    if (module[id].space != ir::AddressSpace::Uniform) continue;
    for (const ir::Field& field : ir::fieldsOf(module, id)) {
      const ir::Type& type = module[field.type];
      std::optional<Candidate> candidate = recognise(field.path, type);
      if (!candidate || field.arrayLength > 0) continue;
      PlacedUniform& uniform = candidate->uniform;
      uniform.field = field;
      uniform.columns = type.kind == ir::TypeKind::Matrix ? type.count : 1;
      uniform.rows = type.width;
      uniform.binding = module[id].binding;
      uniform.coordinates = module.coordinates;
      candidates.push_back(std::move(*candidate));
    }
  }
  settle(candidates);
  std::vector<PlacedUniform> uniforms;
  uniforms.reserve(candidates.size());
  for (Candidate& candidate : candidates) uniforms.push_back(std::move(candidate.uniform));
  return uniforms;
}

}  // namespace matiz::scene::mesh
