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

float linearFromSrgb(float value) {
  return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
}

}  // namespace matiz::scene::mesh::formats
