#pragma once

#include <vector>

#include "ir/layout.hpp"
#include "scene/mesh/camera.hpp"

namespace matiz::scene::mesh {

/// In the order that a vertex passes through them.
enum class Space : uint8_t { Object, World, View, Clip };

/// A uniform whose value follows from the instance and the camera.
struct PlacedUniform {
  enum class Kind : uint8_t { Transform, CameraPosition, Near, Far, IsOrthographic };

  Kind kind = Kind::Transform;
  Space from = Space::Object;
  Space to = Space::Object;
  bool isInverse = false;
  bool isTransposed = false;
  ir::Field field;
  uint32_t columns = 1;
  uint32_t rows = 1;
  ir::BindingPoint binding;
  ir::Coordinates coordinates = ir::Coordinates::WebGpu;
};

/// Those that `module` declares, by their names. Where its matrices leave out a step from the
/// object to clip space, the next one takes that step too.
std::vector<PlacedUniform> findPlacedUniforms(const ir::Module& module);

}  // namespace matiz::scene::mesh
