// Cameras that are chosen by looking at a model.

#include <algorithm>
#include <cmath>
#include <limits>

#include <glm/trigonometric.hpp>

#include "scene/mesh/arrays.hpp"
#include "scene/mesh/camera.hpp"
#include "scene/mesh/maths.hpp"
#include "scene/mesh/model.hpp"

namespace matiz::scene::mesh {
namespace {

using glm::dvec3;

/// How much larger the view is than the model.
constexpr double kMargin = 1.05;
/// A camera that fills less of the screen than this does not show the model.
constexpr double kLeastCoverage = 0.01;
constexpr uint64_t kSampledTriangles = 4096;

struct Box {
  dvec3 least{std::numeric_limits<double>::infinity()};
  dvec3 most{-std::numeric_limits<double>::infinity()};

  void add(const dvec3& point) {
    least = glm::min(least, point);
    most = glm::max(most, point);
  }
  dvec3 corner(int number) const {
    return glm::mix(least, most, glm::bvec3(number & 1, number & 2, number & 4));
  }
};

dvec3 transformPoint(const Matrix& transform, const dvec3& point) {
  return toGlm(transform) * glm::dvec4(point, 1);
}

/// The corners of each instance's bounding box, in the world.
std::vector<dvec3> hullOf(const Model& model) {
  std::vector<Box> boxes(model.primitives.size());
  for (size_t i = 0; i < boxes.size(); ++i) {
    const Primitive& primitive = model.primitives[i];
    const std::span positions = viewAs<glm::vec3>(primitive.find(kPosition)->floats);
    // Primitives may share vertices, so only those that are drawn count.
    std::vector<bool> isAdded(positions.size());
    for (uint32_t place = 0, count = primitive.count(); place < count; ++place) {
      const uint32_t vertex = primitive.vertexAt(place);
      if (!isAdded[vertex]) boxes[i].add(positions[vertex]);
      isAdded[vertex] = true;
    }
  }
  std::vector<dvec3> hull;
  hull.reserve(model.instances.size() * 8);
  for (const auto& [primitive, transform] : model.instances) {
    for (int i = 0; i < 8; ++i)
      hull.push_back(transformPoint(transform, boxes[primitive].corner(i)));
  }
  return hull;
}

/// In the world, and counter-clockwise from its front.
struct SampledTriangle {
  std::array<dvec3, 3> corners;
  double weight;  ///< How many triangles it stands for.
  bool isDoubleSided;
};

std::vector<SampledTriangle> sampleTriangles(const Model& model) {
  uint64_t total = 0;
  for (const Instance& instance : model.instances) {
    total += model.primitives[instance.primitive].triangleCount();
  }
  const uint64_t step = 1 + (total / kSampledTriangles);
  std::vector<SampledTriangle> samples;
  uint64_t next = 0;
  for (const auto& [index, transform] : model.instances) {
    const Primitive& primitive = model.primitives[index];
    const std::span positions = viewAs<glm::vec3>(primitive.find(kPosition)->floats);
    for (; next < primitive.triangleCount(); next += step) {
      SampledTriangle sample{.weight = static_cast<double>(step),
                             .isDoubleSided = model.materials[primitive.material].isDoubleSided};
      for (size_t i = 0; i < 3; ++i) {
        sample.corners[i] = transformPoint(transform, positions[primitive.triangle(next)[i]]);
      }
      if (mirrors(transform)) std::swap(sample.corners[1], sample.corners[2]);
      samples.push_back(sample);
    }
    next -= primitive.triangleCount();
  }
  return samples;
}

/// From the model to the camera.
dvec3 viewingDirection(const Model& model) {
  const dvec3 threeQuarter = glm::normalize(dvec3(0.6, 0.45, 1));
  dvec3 facing(0);
  double area = 0;
  for (const SampledTriangle& sample : sampleTriangles(model)) {
    const auto& [a, b, c] = sample.corners;
    facing += glm::cross(b - a, c - a);
    area += glm::length(glm::cross(b - a, c - a));
  }
  // 0 for a closed surface, and 1 for a plane.
  const double flatness = area > 0 ? glm::length(facing) / area : 0;
  const bool wouldBeHidden = flatness > 0.5 && glm::dot(glm::normalize(facing), threeQuarter) < 0.3;
  return flatness > 0.99 || wouldBeHidden ? glm::normalize(facing) : threeQuarter;
}

/// An estimate of how many times the model's triangles cover the screen.
double coverageOf(const Model& model, const Camera& camera, double aspect) {
  const glm::dmat4 project = toGlm(viewProjectionMatrix(camera, aspect, ir::Coordinates::Gl));
  double coverage = 0;
  for (const SampledTriangle& sample : sampleTriangles(model)) {
    std::array<dvec3, 3> onScreen{};
    bool isAhead = true;
    for (size_t i = 0; i < 3; ++i) {
      const glm::dvec4 clip = project * glm::dvec4(sample.corners[i], 1);
      isAhead = isAhead && clip.w > 0;
      onScreen[i] = glm::clamp(dvec3(clip) / clip.w, dvec3(-1, -1, -2), dvec3(1, 1, 2));
    }
    const auto& [a, b, c] = onScreen;
    if (!isAhead || std::abs(a.z + b.z + c.z) > 3) continue;
    const double share = glm::cross(b - a, c - a).z / 8;
    coverage += sample.weight * (sample.isDoubleSided ? std::abs(share) : std::max(share, 0.0));
  }
  return coverage;
}

Camera enclosing(Camera camera, std::span<const dvec3> hull) {
  const dvec3 forward = glm::normalize(toGlm(camera.target) - toGlm(camera.position));
  Box box;
  for (const dvec3& point : hull) box.add(dvec3(glm::dot(point - toGlm(camera.position), forward)));
  if (!(box.most.z > 0)) return camera;
  camera.far = box.most.z * 1.1;
  camera.near = std::max(box.least.z * 0.9, camera.far / 2000);
  return camera;
}

}  // namespace

Camera framingCamera(const Model& model, double aspect) {
  const std::vector<dvec3> hull = hullOf(model);
  Box box;
  for (const dvec3& point : hull) box.add(point);
  const dvec3 centre = (box.least + box.most) / 2.0;
  const dvec3 back = viewingDirection(model);
  Camera camera{.target = fromGlm(centre)};
  if (std::abs(back.y) > 0.99) camera.up = {0, 0, -back.y};
  const dvec3 right = glm::normalize(glm::cross(toGlm(camera.up), back));
  const dvec3 up = glm::cross(back, right);

  const double slope = std::tan(glm::radians(camera.fieldOfView) / 2) / kMargin;
  double distance = 0;
  for (const dvec3& point : hull) {
    const dvec3 offset = point - centre;
    const double reach =
        std::max(std::abs(glm::dot(offset, right)) / aspect, std::abs(glm::dot(offset, up)));
    distance = std::max(distance, glm::dot(offset, back) + (reach / slope));
  }
  camera.position = fromGlm(centre + back * (distance > 0 ? distance : 1));
  return enclosing(camera, hull);
}

Camera defaultCamera(const Model& model, double aspect) {
  for (Camera camera : model.cameras) {
    if (std::isinf(camera.far)) camera.far = withDepthRange(camera, model).far;
    if (!faultOf(camera) && coverageOf(model, camera, aspect) >= kLeastCoverage) return camera;
  }
  return framingCamera(model, aspect);
}

Camera withDepthRange(Camera camera, const Model& model) {
  return enclosing(std::move(camera), hullOf(model));
}

}  // namespace matiz::scene::mesh
