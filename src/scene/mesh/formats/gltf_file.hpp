#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"
#include "scene/mesh/formats/gltf_value.hpp"
#include "scene/mesh/model.hpp"

namespace matiz::scene::mesh::formats {

/// The JSON of a glTF or GLB file, and the data that it points at, with every range checked.
class GltfFile {
 public:
  explicit GltfFile(const SourceFile& file);

  GltfValue operator[](std::string_view key) const { return GltfValue(json_.get(), {})[key]; }

  // Each takes the place that refers to an image or an accessor.
  ImageSource image(const GltfValue& index);
  /// Integers are converted. It has no name, and all who ask for one accessor share its bytes.
  Attribute floats(const GltfValue& index);
  std::vector<uint32_t> indices(const GltfValue& index);
  std::string_view bufferView(const GltfValue& index);

 private:
  std::string_view splitGlb();
  std::string_view buffer(const GltfValue& index);
  std::string_view rangeOf(const GltfValue& view);
  ImageSource resolve(const GltfValue& uri) const;
  template <class T>
  std::vector<T> decode(const GltfValue& accessor);

  const SourceFile& file_;
  std::string_view binaryChunk_;
  std::shared_ptr<const nlohmann::json> json_;
  // By their places in the JSON.
  std::map<std::string, std::string> loaded_;
  std::map<std::string, Attribute> attributes_;
};

/// The number of components of an accessor.
uint32_t componentsOf(const GltfValue& accessor);
/// What an accessor's numbers are divided by: 1 unless they are normalised integers.
float divisorOf(const GltfValue& accessor);
/// Of one component.
uint32_t componentBytesOf(const GltfValue& accessor);

}  // namespace matiz::scene::mesh::formats
