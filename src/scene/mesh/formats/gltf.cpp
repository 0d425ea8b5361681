// The node tree of a glTF 2 file, flattened into instances and cameras.

#include <cmath>
#include <limits>

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#include "base/error.hpp"
#include "scene/limits.hpp"
#include "scene/mesh/arrays.hpp"
#include "scene/mesh/formats/formats.hpp"
#include "scene/mesh/formats/gltf_parts.hpp"
#include "scene/mesh/maths.hpp"

namespace matiz::scene::mesh::formats {
namespace {

constexpr std::array<std::string_view, 7> kSupportedExtensions{
    "EXT_mesh_gpu_instancing",         "EXT_meshopt_compression", "KHR_draco_mesh_compression",
    "KHR_materials_emissive_strength", "KHR_materials_unlit",     "KHR_mesh_quantization",
    "KHR_texture_transform",
};

bool isSupported(std::string_view extension) {
  return std::count(kSupportedExtensions.begin(), kSupportedExtensions.end(), extension) > 0;
}

/// Without these the geometry is still the file's.
bool changesOnlyShading(std::string_view extension) {
  return extension.find("_materials_") != extension.npos ||
         extension.find("_texture_") != extension.npos ||
         extension.find("_lights_") != extension.npos;
}

glm::dmat4 compose(const Vector& translation, const std::array<double, 4>& rotation,
                   const Vector& scale) {
  const glm::dquat turn(rotation[3], rotation[0], rotation[1], rotation[2]);
  return glm::scale(
      glm::translate(glm::dmat4(1), toGlm(translation)) * glm::mat4_cast(glm::normalize(turn)),
      toGlm(scale));
}

glm::dmat4 localTransformOf(const JsonValue& node) {
  if (node["matrix"]) return toGlm(node["matrix"].numbers(kIdentity));
  return compose(node["translation"].numbers<3>({0, 0, 0}),
                 node["rotation"].numbers<4>({0, 0, 0, 1}), node["scale"].numbers<3>({1, 1, 1}));
}

JsonValue copiesOf(const JsonValue& node) {
  return node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
}

Camera cameraOf(const JsonValue& from, const glm::dmat4& world) {
  const JsonValue lens = from[from["type"].text()];
  Camera camera{.position = fromGlm(glm::dvec3(world[3])),
                .target = fromGlm(glm::dvec3(world[3]) - glm::normalize(glm::dvec3(world[2]))),
                .up = fromGlm(glm::normalize(glm::dvec3(world[1]))),
                .near = lens["znear"].number(),
                .far = lens["zfar"].number(std::numeric_limits<double>::infinity())};
  if (from["type"].text() == "orthographic") {
    camera.height = 2 * std::abs(lens["ymag"].number());
  } else {
    camera.fieldOfView = glm::degrees(lens["yfov"].number());
  }
  return camera;
}

class GltfParser {
 public:
  explicit GltfParser(const SourceFile& file) : file_(file) {}

  Model parse() {
    checkExtensions();
    checkGltfSize(file_);
    readGltfMaterials(file_, model_);
    if (file_["animations"]) model_.leftOut.insert("animation");
    const std::vector<JsonValue> nodes = placeNodes();
    checkInstanceCount(nodes);
    for (const JsonValue& node : nodes) {
      if (node["camera"]) addCamera(node);
      if (!node["mesh"]) continue;
      for (const glm::dmat4& transform : transformsOf(node)) addInstances(node["mesh"], transform);
    }
    return std::move(model_);
  }

 private:
  void checkExtensions() {
    for (const JsonValue& name : file_["extensionsRequired"].elements()) {
      if (isSupported(name.text()) || changesOnlyShading(name.text())) continue;
      throw inputError("it needs the extension {}, which is not supported; export it without",
                       name.text());
    }
    for (const JsonValue& name : file_["extensionsUsed"].elements()) {
      if (!isSupported(name.text()) && changesOnlyShading(name.text()))
        model_.leftOut.emplace(name.text());
    }
  }

  /// Those of the file's scene, or where it has none, all that are no node's child.
  std::vector<JsonValue> rootNodes() const {
    std::vector<JsonValue> roots;
    if (const std::vector<JsonValue> scenes = file_["scenes"].elements(); !scenes.empty()) {
      const JsonValue scene = file_["scene"] ? file_["scenes"].at(file_["scene"]) : scenes[0];
      roots = scene["nodes"].elements();
      for (JsonValue& root : roots) root = file_["nodes"].at(root);
      return roots;
    }
    roots = file_["nodes"].elements();
    std::set<std::string> children;
    for (const JsonValue& node : roots) {
      for (const JsonValue& child : node["children"].elements())
        children.insert(file_["nodes"].at(child).path());
    }
    std::erase_if(roots, [&](const JsonValue& node) { return children.contains(node.path()); });
    return roots;
  }

  /// Works out where each node is, and returns them with each before its children.
  std::vector<JsonValue> placeNodes() {
    std::vector<JsonValue> order;
    std::vector<std::pair<JsonValue, glm::dmat4>> pending;
    const std::vector<JsonValue> roots = rootNodes();
    for (auto root = roots.rbegin(); root != roots.rend(); ++root) pending.emplace_back(*root, 1);
    while (!pending.empty()) {
      const auto [node, parent] = std::move(pending.back());
      pending.pop_back();
      const glm::dmat4 world = parent * localTransformOf(node);
      if (!worlds_.emplace(node.path(), world).second)
        throw node.error("has two parents, or is its own ancestor");
      order.push_back(node);
      const std::vector<JsonValue> children = node["children"].elements();
      for (auto child = children.rbegin(); child != children.rend(); ++child) {
        pending.emplace_back(file_["nodes"].at(*child), world);
      }
    }
    return order;
  }

  void checkInstanceCount(const std::vector<JsonValue>& nodes) const {
    uint64_t instances = 0;
    for (const JsonValue& node : nodes) {
      if (!node["mesh"]) continue;
      uint64_t copies = 1;
      for (const std::string& name : copiesOf(node).keys()) {
        const JsonValue accessor = file_["accessors"].at(copiesOf(node)[name]);
        copies = std::max<uint64_t>(copies, accessor["count"].whole());
      }
      const size_t primitives = file_["meshes"].at(node["mesh"])["primitives"].elements().size();
      instances += copies * std::max<size_t>(primitives, 1);
      limits::checkCount(instances, limits::kInstances, "instances");
    }
  }

  void addCamera(const JsonValue& node) {
    const JsonValue from = file_["cameras"].at(node["camera"]);
    Camera& camera = model_.cameras.emplace_back(cameraOf(from, worlds_[node.path()]));
    camera.name = node["name"].text(from["name"].text(""));
    if (camera.name.empty()) camera.name = from.path();
  }

  std::vector<glm::dmat4> transformsOf(const JsonValue& node) {
    const glm::dmat4 world =
        node["skin"] ? bindPose(file_["skins"].at(node["skin"])) : worlds_[node.path()];
    const JsonValue copies = copiesOf(node);
    if (!copies) return {world};
    auto translations = rows<3>(copies["TRANSLATION"]);
    auto rotations = rows<4>(copies["ROTATION"]);
    auto scales = rows<3>(copies["SCALE"]);
    std::vector<glm::dmat4> transforms(
        std::max({translations.size(), rotations.size(), scales.size()}));
    translations.resize(transforms.size());
    rotations.resize(transforms.size(), {0, 0, 0, 1});
    scales.resize(transforms.size(), {1, 1, 1});
    for (size_t i = 0; i < transforms.size(); ++i) {
      transforms[i] = world * compose(translations[i], rotations[i], scales[i]);
    }
    return transforms;
  }

  /// A skinned mesh ignores its node. In the pose that it was bound in, it follows any one joint.
  glm::dmat4 bindPose(const JsonValue& skin) {
    model_.leftOut.insert("skinning");
    const JsonValue first = skin["joints"].element(0);
    if (!first) throw skin["joints"].error("is empty");
    const auto joint = worlds_.find(file_["nodes"].at(first).path());
    if (joint == worlds_.end()) return glm::dmat4(1);
    const JsonValue matrices = skin["inverseBindMatrices"];
    if (matrices) {
      limits::checkCount(file_["accessors"].at(matrices)["count"].whole(), limits::kInstances,
                         "joints in one skin");
    }
    const std::vector<Matrix> inverses = rows<16>(matrices);
    return inverses.empty() ? joint->second : joint->second * toGlm(inverses[0]);
  }

  /// The elements of an accessor, if `index` names one.
  template <size_t N>
  std::vector<std::array<double, N>> rows(const JsonValue& index) {
    if (!index) return {};
    const Attribute data = file_.floats(index);
    if (data.components != N) throw index.error(fmt::format("must have {} components", N));
    const std::span values = viewAs<float>(data.floats);
    std::vector<std::array<double, N>> result(values.size() / N);
    for (size_t i = 0; i < values.size(); ++i) result[i / N][i % N] = values[i];
    return result;
  }

  void addInstances(const JsonValue& mesh, const glm::dmat4& world) {
    const auto [known, isNew] = meshes_.try_emplace(mesh.whole());
    if (isNew) known->second = readMesh(file_["meshes"].at(mesh));
    const Matrix transform = fromGlm(world);
    const auto fitsFloat = [](double value) {
      return std::abs(value) <= std::numeric_limits<float>::max();
    };
    if (!std::all_of(transform.begin(), transform.end(), fitsFloat))
      throw mesh.error("has a transform that is not finite");
    for (const uint32_t primitive : known->second)
      model_.instances.push_back({primitive, transform});
  }

  std::vector<uint32_t> readMesh(const JsonValue& mesh) {
    std::vector<uint32_t> primitives;
    for (const JsonValue& from : mesh["primitives"].elements()) {
      // glTF asks that a primitive with no positions be skipped.
      if (!from["attributes"]["POSITION"]) continue;
      if (from["targets"]) model_.leftOut.insert("morph targets");
      primitives.push_back(model_.primitives.size());
      Primitive& primitive = model_.primitives.emplace_back(readGltfPrimitive(file_, from));
      primitive.material = model_.materials.size() - 1;
      if (const JsonValue material = from["material"];
          material && file_["materials"].at(material)) {
        primitive.material = material.whole();
      }
    }
    return primitives;
  }

  GltfFile file_;
  std::map<std::string, glm::dmat4> worlds_;  ///< By the node's place in the JSON.
  std::map<uint32_t, std::vector<uint32_t>> meshes_;
  Model model_;
};

}  // namespace

Model parseGltf(const SourceFile& file) {
  return GltfParser(file).parse();
}

}  // namespace matiz::scene::mesh::formats
