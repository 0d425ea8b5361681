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
constexpr uint64_t kSampledTriangles = 16384;
constexpr uint64_t kMostHullPoints = 1 << 18;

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

/// The vertices that are drawn, since primitives may share others, or the corners of their box.
std::vector<dvec3> outlineOf(const Primitive& primitive, bool asBox) {
  const std::span positions = viewAs<glm::vec3>(primitive.find(kPosition)->floats);
  std::vector<bool> isListed(asBox ? 0 : positions.size());
  std::vector<dvec3> points;
  Box box;
  for (uint32_t place = 0, count = primitive.count(); place < count; ++place) {
    const uint32_t vertex = primitive.vertexAt(place);
    if (asBox) {
      box.add(positions[vertex]);
    } else if (!isListed[vertex]) {
      isListed[vertex] = true;
      points.emplace_back(positions[vertex]);
    }
  }
  for (int i = 0; asBox && i < 8; ++i) points.push_back(box.corner(i));
  return points;
}

/// Points in the world whose convex hull holds the model.
std::vector<dvec3> hullOf(const Model& model) {
  uint64_t vertices = 0;
  for (const Instance& instance : model.instances)
    vertices += model.primitives[instance.primitive].vertexCount;
  std::vector<std::vector<dvec3>> outlines(model.primitives.size());
  std::vector<dvec3> hull;
  for (const auto& [primitive, transform] : model.instances) {
    std::vector<dvec3>& outline = outlines[primitive];
    if (outline.empty())
      outline = outlineOf(model.primitives[primitive], vertices > kMostHullPoints);
    for (const dvec3& point : outline) hull.push_back(transformPoint(transform, point));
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

/// Sums over triangles, of their normals times their areas, and of their areas.
struct Surface {
  dvec3 facing{0};
  double area = 0;
};

Surface surfaceOf(const Primitive& primitive) {
  const std::span positions = viewAs<glm::vec3>(primitive.find(kPosition)->floats);
  Surface surface;
  for (uint32_t t = 0, count = primitive.triangleCount(); t < count; ++t) {
    const auto [a, b, c] = primitive.triangle(t);
    const dvec3 face =
        glm::cross(dvec3(positions[b] - positions[a]), dvec3(positions[c] - positions[a])) / 2.0;
    surface.facing += face;
    surface.area += glm::length(face);
  }
  return surface;
}

/// The area is exact only where instances are scaled evenly.
Surface surfaceOf(const Model& model) {
  std::vector<std::optional<Surface>> parts(model.primitives.size());
  Surface whole;
  for (const auto& [primitive, transform] : model.instances) {
    std::optional<Surface>& part = parts[primitive];
    if (!part) part = surfaceOf(model.primitives[primitive]);
    const glm::dmat3 linear(toGlm(transform));
    const double volume = std::abs(glm::determinant(linear));
    if (!std::isnormal(volume)) continue;
    const dvec3 facing = volume * (part->facing * glm::inverse(linear));
    whole.facing += facing;
    whole.area += std::max(part->area * std::cbrt(volume * volume), glm::length(facing));
  }
  return whole;
}

/// From the model to the camera.
dvec3 viewingDirection(const Model& model) {
  const dvec3 threeQuarter = glm::normalize(dvec3(0.6, 0.45, 1));
  const auto [facing, area] = surfaceOf(model);
  // 0 for a closed surface, and 1 for a plane.
  const double flatness = area > 0 ? glm::length(facing) / area : 0;
  const bool wouldBeHidden = flatness > 0.5 && glm::dot(glm::normalize(facing), threeQuarter) < 0.2;
  return flatness > 0.99 || wouldBeHidden ? glm::normalize(facing) : threeQuarter;
}

/// An estimate of how many times the model's triangles cover the screen.
double coverageOf(std::span<const SampledTriangle> samples, const Camera& camera, double aspect) {
  const glm::dmat4 project = toGlm(viewProjectionMatrix(camera, aspect, ir::Coordinates::Gl));
  double coverage = 0;
  for (const SampledTriangle& sample : samples) {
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

std::vector<Camera> camerasThatShow(const Model& model, double aspect) {
  std::vector<Camera> cameras = model.cameras;
  if (cameras.empty()) return cameras;
  const std::vector<SampledTriangle> samples = sampleTriangles(model);
  std::erase_if(cameras, [&](const Camera& camera) {
    return faultOf(camera) || coverageOf(samples, camera, aspect) < kLeastCoverage;
  });
  return cameras;
}

Camera defaultCamera(const Model& model, double aspect) {
  const std::vector<Camera> own = camerasThatShow(model, aspect);
  return own.empty() ? framingCamera(model, aspect) : own.front();
}

Camera withDepthRange(Camera camera, const Model& model) {
  return enclosing(std::move(camera), hullOf(model));
}

void fitFarPlanes(Model& model) {
  std::vector<dvec3> hull;
  for (Camera& camera : model.cameras) {
    if (!std::isinf(camera.far)) continue;
    if (hull.empty()) hull = hullOf(model);
    camera.far = enclosing(camera, hull).far;
  }
}

}  // namespace matiz::scene::mesh
