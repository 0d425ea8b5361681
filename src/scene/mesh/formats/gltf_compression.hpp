#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/json/json_value.hpp"

namespace matiz::scene::mesh::formats {

struct DracoMesh {
  std::vector<uint32_t> indices;
  /// By glTF's names. Integers are converted, and not normalised.
  std::map<std::string, std::vector<float>> attributes;
};

/// `extension` is a primitive's KHR_draco_mesh_compression, and `bytes` its buffer view.
DracoMesh decodeDraco(const JsonValue& extension, std::string_view bytes);

/// `extension` is a buffer view's EXT_meshopt_compression, and `bytes` the range that it names.
std::string decodeMeshopt(const JsonValue& extension, std::string_view bytes);

}  // namespace matiz::scene::mesh::formats
