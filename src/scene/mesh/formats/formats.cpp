#include "scene/mesh/formats/formats.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>

namespace matiz::scene::mesh::formats {

Model modelOf(Primitive primitive) {
  return {
      .primitives = {std::move(primitive)}, .instances = {Instance{}}, .materials = {Material{}}};
}

std::string pathBeside(const std::string& path, std::string reference) {
  std::replace(reference.begin(), reference.end(), '\\', '/');
  return (std::filesystem::path(path).parent_path() / reference).lexically_normal().string();
}

}  // namespace matiz::scene::mesh::formats
