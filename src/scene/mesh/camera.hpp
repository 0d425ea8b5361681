#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "ir/module.hpp"

namespace matiz::scene::mesh {

struct Model;

using Vector = std::array<double, 3>;
/// By column.
using Matrix = std::array<double, 16>;
constexpr Matrix kIdentity{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

/// Right-handed: in view space it looks along -z, with y up.
struct Camera {
  std::string name;
  Vector position{0, 0, 1};
  Vector target{};
  Vector up{0, 1, 0};
  double fieldOfView = 40;  ///< From top to bottom, in degrees.
  double near = 0.1;
  double far = 100;
  /// Makes it orthographic, with a view of this height in the world's units.
  std::optional<double> height;
};

/// Why no matrices can be made of `camera`, if that is so.
std::optional<std::string> faultOf(const Camera& camera);

// `aspect` is the target's width over its height, and `coordinates` decides the clip depth.
Matrix viewMatrix(const Camera& camera);
Matrix projectionMatrix(const Camera& camera, double aspect, ir::Coordinates coordinates);
Matrix viewProjectionMatrix(const Camera& camera, double aspect, ir::Coordinates coordinates);

/// Shows all of `model` from above and to the right of its front, or from the front if it is flat.
Camera framingCamera(const Model& model, double aspect);
/// Those of the model's own through which enough of it is seen.
std::vector<Camera> camerasThatShow(const Model& model, double aspect);
/// The first of those, or else one that frames it.
Camera defaultCamera(const Model& model, double aspect);
/// `camera` with the near and far planes that enclose as much of `model` as is in front of it.
Camera withDepthRange(Camera camera, const Model& model);
/// Moves each infinite far plane of the model's cameras to just beyond the model.
void fitFarPlanes(Model& model);

}  // namespace matiz::scene::mesh
