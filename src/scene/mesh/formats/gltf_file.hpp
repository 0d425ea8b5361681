#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/json/json_value.hpp"
#include "base/source.hpp"
#include "scene/mesh/model.hpp"

namespace matiz::scene::mesh::formats {

/// The JSON of a glTF or GLB file, and the data that it points at, with every range checked.
class GltfFile {
 public:
  explicit GltfFile(const SourceFile& file);

  JsonValue operator[](std::string_view key) const { return JsonValue(json_.get(), {})[key]; }

  // Each takes the place that refers to an image or an accessor.
  ImageSource image(const JsonValue& index);
  /// Integers are converted. It has no name, and all who ask for one accessor share its bytes.
  Attribute floats(const JsonValue& index);
  std::vector<uint32_t> indices(const JsonValue& index);
  std::string_view bufferView(const JsonValue& index);

 private:
  std::string_view splitGlb();
  std::string_view buffer(const JsonValue& index);
  std::string_view rangeOf(const JsonValue& view);
  ImageSource resolve(const JsonValue& uri) const;
  template <class T>
  std::vector<T> decode(const JsonValue& accessor);

  const SourceFile& file_;
  std::string_view binaryChunk_;
  std::shared_ptr<const nlohmann::json> json_;
  // By their places in the JSON.
  std::map<std::string, std::string> loaded_;
  std::map<std::string, Attribute> attributes_;
};

/// The number of components of an accessor.
uint32_t componentsOf(const JsonValue& accessor);
/// What an accessor's numbers are divided by: 1 unless they are normalised integers.
float divisorOf(const JsonValue& accessor);
/// Of one component.
uint32_t componentBytesOf(const JsonValue& accessor);

}  // namespace matiz::scene::mesh::formats
