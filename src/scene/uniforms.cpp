#include "scene/uniforms.hpp"

#include <algorithm>
#include <charconv>
#include <set>

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/quantities.hpp"
#include "base/suggest.hpp"
#include "scene/reads.hpp"
#include "scene/scalars.hpp"

namespace matiz::scene {
namespace {

using Meaning = UniformMeaning;

bool isTime(Meaning meaning) {
  return meaning == Meaning::Time || meaning == Meaning::FrameNumber;
}

}  // namespace

Uniforms::Uniforms(std::shared_ptr<const ir::Module> module) : module_(std::move(module)) {
  const Reads vertexReads = Reads::ofStage(*module_, ir::Stage::Vertex);
  const Reads fragmentReads = Reads::ofStage(*module_, ir::Stage::Fragment);
  const Reads computeReads = Reads::ofStage(*module_, ir::Stage::Compute);
  const Reads loopReads = Reads::ofLoopTests(*module_);
  const bool hasWork =
      module_->findEntryPoint(ir::Stage::Compute) != nullptr ||
      std::count_if(module_->globals.begin(), module_->globals.end(), [](const ir::Global& global) {
        return global.space == ir::AddressSpace::Storage;
      }) != 0;
  for (const ir::GlobalId id : module_->globals.ids()) {
    const ir::Global& global = (*module_)[id];
    if (global.space != ir::AddressSpace::Uniform) continue;
    const ir::Operands& initial = (*module_)[global.value].operands;
    std::span<const ir::Scalar> defaults;
    if (!initial.empty()) defaults = module_->asConstant(initial[0])->scalars;
    for (const ir::Field& field : ir::fieldsOf(*module_, id)) {
      const bool isUsedByVertices = vertexReads.includes(field);
      const bool isUsed =
          isUsedByVertices || fragmentReads.includes(field) || computeReads.includes(field);
      Meaning meaning = meaningOf(field.path, (*module_)[field.type]);
      if (meaning == Meaning::Unknown && hasWork) {
        meaning = workMeaningOf(field.path, (*module_)[field.type]);
        // A loop over a whole buffer in each invocation would never end.
        if (meaning == Meaning::Elements && loopReads.includes(field)) meaning = Meaning::Unknown;
      }
      byPath_[field.path].push_back(uniforms_.size());
      uniforms_.push_back({field, global.binding, meaning, isUsed, isUsedByVertices});
      takeDefaults(uniforms_.back(), defaults);
    }
  }
}

void Uniforms::takeDefaults(Uniform& uniform, std::span<const ir::Scalar>& defaults) const {
  const ir::ScalarKind kind = (*module_)[uniform.field.type].scalar;
  const size_t each = module_->types.scalarCount(uniform.field.type);
  for (uint32_t element = 0; element < uniform.elements() && !defaults.empty(); ++element) {
    for (const ir::Scalar scalar : std::exchange(defaults, defaults.subspan(each)).first(each)) {
      uniform.given[element].push_back(scalar.asNumber(kind));
    }
  }
}

std::optional<Uniforms::Place> Uniforms::findPath(const std::string& path) const {
  if (const auto whole = byPath_.find(path); whole != byPath_.end()) return Place{whole->second[0]};
  const size_t bracket = path.rfind('[');
  const auto array = byPath_.find(path.substr(0, bracket));
  if (array == byPath_.end() || !path.ends_with(']')) return {};
  uint32_t element = 0;
  std::from_chars(&path[bracket + 1], &path.back(), element);
  if (path != fmt::format("{}[{}]", array->first, element)) return {};
  for (const size_t i : array->second) {
    if (element < uniforms_[i].field.arrayLength) return Place{i, element};
  }
  return {};
}

std::optional<Uniforms::Place> Uniforms::find(const std::string& name) const {
  if (const std::optional<Place> place = findPath(name)) return place;
  const size_t bracket = name.ends_with(']') ? name.rfind('[') : name.npos;
  const std::string ending = '.' + name.substr(0, bracket);
  std::set<std::string> paths;
  for (const Uniform& uniform : uniforms_) {
    if (uniform.field.path.ends_with(ending)) paths.insert(uniform.field.path);
  }
  if (paths.size() != 1) return {};
  return findPath(*paths.begin() + name.substr(ending.size() - 1));
}

Uniforms::Place Uniforms::require(const std::string& name) const {
  if (const std::optional<Place> place = find(name)) return *place;
  std::vector<std::string_view> names;
  for (const Uniform& uniform : uniforms_) {
    const std::string& path = uniform.field.path;
    if (path.ends_with('.' + name) || path.starts_with(name + '.') ||
        path.starts_with(name + '[')) {
      throw inputError("set '{}' by a member's whole path, such as '{}'", name, path);
    }
    names.push_back(path);
  }
  for (const ir::GlobalId id : module_->globals.ids()) {
    if ((*module_)[id].space == ir::AddressSpace::Handle && module_->nameOf(id) == name) {
      throw inputError("'{0}' is a texture; give it with --texture {0}=FILE", name);
    }
    if ((*module_)[id].space == ir::AddressSpace::Storage && module_->nameOf(id) == name) {
      throw inputError("'{0}' is a storage buffer; give it with --buffer {0}=FILE", name);
    }
  }
  for (const ir::ValueId id : (*module_)[module_->root].instructions) {
    if ((*module_)[id].op == ir::Op::Override) names.push_back((*module_)[id].name);
  }
  throw inputError("the shader declares no uniform '{}'{}", name, didYouMean(name, names));
}

bool Uniforms::declares(const std::string& name) const {
  return find(name).has_value();
}

void Uniforms::assign(const Place& place, const UniformSetting& setting) {
  Uniform& uniform = uniforms_[place.uniform];
  const std::vector<double>& values = setting.values;
  const ir::Types& types = module_->types;
  const size_t each = types.scalarCount(uniform.field.type);
  const uint32_t first = place.element.value_or(0);
  const size_t most = each * (uniform.elements() - first);
  const std::string typeName = types.name(uniform.field.type);
  if (place.element ? values.size() > most || values.size() % each != 0 : values.size() != most) {
    const std::string shape =
        uniform.field.arrayLength == 0 ? typeName : fmt::format("{} of {}", most / each, typeName);
    throw inputError("'{}' ({}) takes {}, not {}", setting.name, shape, counted(most, "value"),
                     values.size());
  }
  for (const double value : values) {
    if (holds(types[uniform.field.type].scalar, value)) continue;
    throw inputError("'{}' ({}) cannot hold {}", setting.name, typeName, value);
  }
  for (uint32_t i = 0; i < values.size() / each; ++i) {
    const std::span element = std::span(values).subspan(i * each, each);
    uniform.given[first + i].assign(element.begin(), element.end());
  }
  for (const size_t twin : byPath_.at(uniform.field.path)) {
    if (uniforms_[twin].field.type == uniform.field.type) uniforms_[twin].given = uniform.given;
  }
}

void Uniforms::set(const UniformSetting& setting) {
  assign(require(setting.name), setting);
}

void Uniforms::setFromFile(const UniformSetting& setting, bool timeIsGiven) {
  Place place = require(setting.name);
  const Meaning meaning = uniforms_[place.uniform].meaning;
  const bool isZero = std::all_of(setting.values.begin(), setting.values.end(),
                                  [](double value) { return value == 0; });
  if (isZero && (meaning == Meaning::Resolution || meaning == Meaning::TexelSize)) return;
  if (timeIsGiven && isTime(meaning)) return;
  place.element = place.element.value_or(0);
  assign(place, setting);
}

std::vector<double> Uniforms::valueOf(const Uniform& uniform, uint32_t element,
                                      const Surroundings& surroundings, ValueGuess guess) const {
  if (const auto given = uniform.given.find(element); given != uniform.given.end()) {
    return given->second;
  }
  const ir::Type& type = (*module_)[uniform.field.type];
  if (measuresWork(uniform.meaning) && guess == ValueGuess::Second) {
    Surroundings half = surroundings;
    half.elements = (half.elements + 1) / 2;
    half.targetSize.height = (half.targetSize.height + 1) / 2;
    return knownValue(uniform.meaning, type, element, half);
  }
  if (uniform.meaning != Meaning::Unknown) {
    return knownValue(uniform.meaning, type, element, surroundings);
  }
  return guessedValue(uniform.field.path, type, element,
                      uniform.isUsedByVertices ? ValueGuess::Still : guess);
}

std::map<ir::BindingPoint, frame::Bytes> Uniforms::buffers(const Surroundings& surroundings,
                                                           ValueGuess guess) const {
  std::map<ir::BindingPoint, frame::Bytes> buffers;
  // Other entry points may have other uniforms at the same binding, so those in use go last.
  std::vector<std::reference_wrapper<const Uniform>> ordered(uniforms_.begin(), uniforms_.end());
  std::ranges::stable_partition(ordered, [](const Uniform& uniform) { return !uniform.isUsed; });
  for (const Uniform& uniform : ordered) {
    frame::Bytes& bytes = buffers[uniform.binding];
    if (bytes.empty()) bytes.resize(ir::bufferSize(*module_, uniform.binding));
    const ir::Field& field = uniform.field;
    const ir::Type& type = (*module_)[field.type];
    for (uint32_t element = 0; element < uniform.elements(); ++element) {
      const std::vector<double> values = valueOf(uniform, element, surroundings, guess);
      for (size_t column = 0; column < values.size() / type.width; ++column) {
        std::byte* to =
            &bytes[field.offset + (element * field.arrayStride) + (column * field.matrixStride)];
        for (uint32_t row = 0; row < type.width; ++row) {
          to = writeScalar(type.scalar, values[(column * type.width) + row], to);
        }
      }
    }
  }
  return buffers;
}

bool Uniforms::needsTime() const {
  return std::any_of(uniforms_.begin(), uniforms_.end(), [](const Uniform& uniform) {
    return uniform.isGuessed() && isTime(uniform.meaning);
  });
}

Assumption Uniforms::assumption(const Uniform& uniform, const Surroundings& surroundings) const {
  const ir::Field& field = uniform.field;
  uint32_t element = 0;
  while (uniform.given.contains(element)) ++element;
  const std::vector<double> values = valueOf(uniform, element, surroundings, ValueGuess::First);
  std::string value = fmt::format("{}", fmt::join(values, ", "));
  if (uniform.meaning == Meaning::Matrix) value = "identity";
  if (field.type == ir::kBool) value = values[0] != 0 ? "true" : "false";
  if (field.arrayLength > 0) value = fmt::format("[{}] = {}, and so on", element, value);
  return {withoutIndices(field.path), value,
          fmt::format("--set {}={}", field.path,
                      values.size() * uniform.elements() == 1 ? "V" : "V,...")};
}

/// A member of an array of structs is listed once for all its elements.
template <class Filter>
std::vector<Assumption> Uniforms::assumptionsWhere(const Surroundings& surroundings,
                                                   Filter filter) const {
  std::vector<Assumption> list;
  std::set<std::string> listed;
  for (const Uniform& uniform : uniforms_) {
    if (uniform.isGuessed() && filter(uniform) &&
        listed.insert(withoutIndices(uniform.field.path)).second) {
      list.push_back(assumption(uniform, surroundings));
    }
  }
  return list;
}

std::vector<Assumption> Uniforms::assumptions(const Surroundings& surroundings) const {
  return assumptionsWhere(surroundings, [](const Uniform& uniform) {
    return uniform.meaning == Meaning::Unknown || uniform.meaning == Meaning::Matrix ||
           uniform.meaning == Meaning::Mouse || uniform.meaning == Meaning::Date ||
           measuresWork(uniform.meaning);
  });
}

std::vector<Assumption> Uniforms::openAssumptions(const Surroundings& surroundings) const {
  return assumptionsWhere(surroundings, [](const Uniform& uniform) {
    return measuresWork(uniform.meaning) ||
           (uniform.meaning == Meaning::Unknown && !uniform.isUsedByVertices);
  });
}

}  // namespace matiz::scene
