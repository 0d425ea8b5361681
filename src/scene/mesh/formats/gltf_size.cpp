// An accessor needs no data, and any number of things may name the same, so a small file can ask
// for any amount of memory.

#include <set>

#include "scene/limits.hpp"
#include "scene/mesh/formats/gltf_parts.hpp"

namespace matiz::scene::mesh::formats {
namespace {

class GltfSizer {
 public:
  explicit GltfSizer(const GltfFile& file) : file_(file) {}

  void check() {
    for (const JsonValue& mesh : file_["meshes"].elements()) {
      for (const JsonValue& primitive : mesh["primitives"].elements()) addPrimitive(primitive);
    }
    for (const JsonValue& buffer : file_["buffers"].elements()) {
      if (buffer["uri"]) addBytes(buffer["byteLength"].whole(0));
    }
    for (const JsonValue& view : file_["bufferViews"].elements()) {
      const JsonValue packed = view["extensions"]["EXT_meshopt_compression"];
      addBytes(uint64_t{packed["count"].whole(0)} * packed["byteStride"].whole(0));
    }
    for (const JsonValue& image : file_["images"].elements()) {
      addBytes(itemOf("bufferViews", image["bufferView"])["byteLength"].whole(0));
    }
  }

 private:
  /// Absent where the index is, or is out of range, which its reader will report.
  JsonValue itemOf(std::string_view list, const JsonValue& index) const {
    return index ? file_[list].element(index.whole()) : index;
  }

  void addPrimitive(const JsonValue& primitive) {
    const JsonValue attributes = primitive["attributes"];
    for (const std::string& name : attributes.keys()) {
      const JsonValue accessor = itemOf("accessors", attributes[name]);
      if (!accessor || !counted_.insert(attributes[name].whole()).second) continue;
      const uint64_t count = accessor["count"].whole();
      if (name == "POSITION") limits::checkCount(vertices_ += count, limits::kVertices, "vertices");
      addBytes(count * componentsOf(accessor) * sizeof(float));
    }
    const JsonValue indices = primitive["indices"];
    const uint64_t corners =
        itemOf("accessors", indices ? indices : attributes["POSITION"])["count"].whole(0);
    const uint32_t mode = primitive["mode"].whole(kTrianglesMode);
    if (mode >= kTrianglesMode) triangles_ += mode == kTrianglesMode ? corners / 3 : corners;
    limits::checkCount(triangles_, limits::kTriangles, "triangles");
    if (indices) addBytes(corners * sizeof(uint32_t));
  }

  void addBytes(uint64_t bytes) {
    limits::checkBytes(bytes, limits::kResourceBytes, "one of its accessors, buffers or views");
    limits::checkBytes(bytes_ += bytes, limits::kModelBytes, "decoded, it");
  }

  const GltfFile& file_;
  std::set<uint32_t> counted_;  ///< The accessors of attributes, which are decoded once.
  uint64_t vertices_ = 0;
  uint64_t triangles_ = 0;
  uint64_t bytes_ = 0;
};

}  // namespace

void checkGltfSize(const GltfFile& file) {
  GltfSizer(file).check();
}

}  // namespace matiz::scene::mesh::formats
