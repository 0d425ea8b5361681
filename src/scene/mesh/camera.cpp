#include "scene/mesh/camera.hpp"

#include <cmath>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "scene/mesh/maths.hpp"

namespace matiz::scene::mesh {

std::optional<std::string> faultOf(const Camera& camera) {
  const glm::dvec3 forward = toGlm(camera.target) - toGlm(camera.position);
  if (!std::isnormal(glm::length(forward))) return "its position and its target must differ";
  if (!(glm::length(glm::cross(glm::normalize(forward), glm::normalize(toGlm(camera.up)))) >
        1e-9)) {
    return "it looks along its up direction; give it another up";
  }
  if (!(camera.near < camera.far)) return "its far plane must lie beyond its near plane";
  if (camera.height) {
    if (!(*camera.height > 0)) return "its height must be more than 0";
    return {};
  }
  if (!(camera.near > 0)) return "its near plane must be more than 0";
  if (!(camera.fieldOfView > 0 && camera.fieldOfView < 180)) {
    return "its field of view must be between 0 and 180 degrees";
  }
  return {};
}

Matrix viewMatrix(const Camera& camera) {
  return fromGlm(glm::lookAtRH(toGlm(camera.position), toGlm(camera.target), toGlm(camera.up)));
}

Matrix projectionMatrix(const Camera& camera, double aspect, ir::Coordinates coordinates) {
  const bool isGl = coordinates == ir::Coordinates::Gl;
  if (camera.height) {
    const double top = *camera.height / 2;
    const auto project = isGl ? glm::orthoRH_NO<double> : glm::orthoRH_ZO<double>;
    return fromGlm(project(-top * aspect, top * aspect, -top, top, camera.near, camera.far));
  }
  const auto project = isGl ? glm::perspectiveRH_NO<double> : glm::perspectiveRH_ZO<double>;
  return fromGlm(project(glm::radians(camera.fieldOfView), aspect, camera.near, camera.far));
}

Matrix viewProjectionMatrix(const Camera& camera, double aspect, ir::Coordinates coordinates) {
  return fromGlm(toGlm(projectionMatrix(camera, aspect, coordinates)) * toGlm(viewMatrix(camera)));
}

}  // namespace matiz::scene::mesh
