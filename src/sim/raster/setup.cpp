#include "sim/raster/setup.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "sim/raster/clip.hpp"

namespace matiz::sim {
namespace {

constexpr float kMostPointSize = 1024;

/// Where a vertex lies.
struct Outcodes {
  uint8_t view = 0;
  uint8_t guardBand = 0;
  bool isInvalid = false;
};

/// To the nearest step, with ties to even.
int32_t snap(double pixels) {
  constexpr double kNoFraction = 0x1.8p52;
  return static_cast<int32_t>(((pixels * kSubpixels) + kNoFraction) - kNoFraction);
}

ClipPosition widened(const ClipVertex& vertex) {
  const auto [x, y, z, w] = vertex.position;
  return {x, y, z, w};
}

/// One axis of the viewport.
struct ScreenAxis {
  double scale;
  double offset;
  double targetCentre;

  double fromPixels(double pixels) const { return (pixels - offset) / scale; }
  /// The product is rounded before the sum, as NVIDIA's counter shows: it decides near ties.
  int32_t toSteps(float position) const {
    const float pixels = (position * static_cast<float>(scale)) + static_cast<float>(offset);
    const double low = targetCentre - kGuardBand;
    return snap(pixels > low ? std::min<double>(pixels, targetCentre + kGuardBand) : low);
  }
};

/// The pixels that the scissor leaves of those whose centre is in the viewport.
Box windowOf(const SetupState& state) {
  const auto pixel = [](float edge) {
    return edge > 0 ? static_cast<int32_t>(std::ceil(std::min(edge, 1e6F) - 0.5F)) : 0;
  };
  const frame::Viewport& port = state.viewport;
  const auto [x, y, width, height] = state.scissor;
  return Box{pixel(port.x), pixel(port.y), pixel(port.x + port.width),
             pixel(port.y + port.height)} &
         Box{static_cast<int32_t>(x), static_cast<int32_t>(y), static_cast<int32_t>(x + width),
             static_cast<int32_t>(y + height)};
}

class PrimitiveSetup {
 public:
  PrimitiveSetup(const SetupState& state, std::span<const ClipVertex> vertices, Geometry& geometry,
                 WorkCounts& counts)
      : state_(state), vertices_(vertices), geometry_(geometry), counts_(counts) {
    geometry.vertices.resize(vertices.size());
    geometry.primitives.clear();
    for (size_t i = 0; i < vertices.size(); ++i) {
      const ClipPosition position = widened(vertices[i]);
      const auto [x, y, z, w] = position;
      const uint32_t outside = ClipVolume{}.outcode(position);
      outcodes_[i] = {static_cast<uint8_t>(outside),
                      static_cast<uint8_t>(outside == 0 ? 0 : guardBand_.outcode(position)),
                      !std::isfinite(x + y + z + w) || (outside == 0 && w == 0)};
      geometry.vertices[i] = project(vertices[i].position);
    }
  }

  void addTriangle(std::span<const uint32_t, 3> corners) {
    ++counts_.triangles;
    const std::span<const uint32_t> polygon = clipped(corners);
    int64_t area = 0;
    for (size_t i = 2; i < polygon.size(); ++i) {
      area += doubleArea(at(polygon[0]), at(polygon[i - 1]), at(polygon[i]));
    }
    const bool isClockwise = area > 0;
    const bool isFront = isClockwise == (state_.frontFace == frame::Winding::Clockwise);
    if (area == 0 || state_.cull == (isFront ? frame::Cull::Front : frame::Cull::Back)) {
      ++counts_.culledTriangles;
      return;
    }
    const uint64_t pixels = std::abs(area) / (2 * kSubpixels * kSubpixels);
    ++counts_.triangleSizes[std::min<size_t>((std::bit_width(pixels) + 1) / 2,
                                             counts_.triangleSizes.size() - 1)];
    for (size_t i = 2; i < polygon.size(); ++i) {
      const uint32_t a = polygon[0];
      const uint32_t b = polygon[isClockwise ? i - 1 : i];
      const uint32_t c = polygon[isClockwise ? i : i - 1];
      add({{at(a), at(b), at(c)}, {a, b, c}, corners[0], {}, false, isFront});
    }
  }

  /// With one sample a line is a pixel wide along its minor axis, and so lights one pixel in each
  /// row or column. With more it is a true rectangle.
  void addLine(std::span<const uint32_t, 2> corners) {
    ++counts_.lines;
    const std::span<const uint32_t> ends = clipped(corners);
    if (ends.size() < 2) return;
    const Point from = at(ends[0]);
    const Point to = at(ends[1]);
    double dx = to.x - from.x;
    double dy = to.y - from.y;
    if (state_.samples == 1) (std::abs(dx) >= std::abs(dy) ? dy : dx) = 0;
    const double length = std::sqrt((dx * dx) + (dy * dy));
    if (length == 0) return;
    const Point half{snap(-dy / length / 2), snap(dx / length / 2)};
    add({.corners = {{{from.x - half.x, from.y - half.y},
                      {to.x - half.x, to.y - half.y},
                      {from.x + half.x, from.y + half.y}}},
         .vertices = {ends[0], ends[1], ends[0]},
         .flatVertex = corners[0],
         .isParallelogram = true});
  }

  void addPoint(uint32_t vertex) {
    ++counts_.points;
    if (outcodes_[vertex].view != 0 || outcodes_[vertex].isInvalid) return;
    const float size = vertices_[vertex].pointSize;
    const int32_t half = snap(size > 1 ? std::min(size, kMostPointSize) / 2 : 0.5);
    const auto [x, y] = at(vertex);
    add({.corners = {{{x - half, y - half}, {x + half, y - half}, {x - half, y + half}}},
         .vertices = {vertex, vertex, vertex},
         .flatVertex = vertex,
         .isParallelogram = true});
  }

 private:
  Point at(uint32_t vertex) const { return geometry_.vertices[vertex].at; }

  ScreenVertex project(const std::array<float, 4>& position) const {
    const auto [x, y, z, w] = position;
    const float inverseW = 1 / w;
    const frame::Viewport& port = state_.viewport;
    return {{x_.toSteps(x * inverseW), y_.toSteps(y * inverseW)},
            port.minDepth + (z / w * (port.maxDepth - port.minDepth)),
            inverseW};
  }

  /// The vertices of what is left to rasterise. They last until the next call.
  std::span<const uint32_t> clipped(std::span<const uint32_t> corners) {
    uint32_t allOutside = UINT32_MAX;
    uint32_t crossed = 0;
    for (const uint32_t corner : corners) {
      if (outcodes_[corner].isInvalid) return {};
      allOutside &= outcodes_[corner].view;
      crossed |= outcodes_[corner].guardBand;
    }
    if (allOutside != 0) return {};
    return crossed == 0 && holdsViewport_ ? corners : addClipped(corners);
  }

  std::span<const uint32_t> addClipped(std::span<const uint32_t> corners) {
    std::array<ClipPosition, 3> positions{};
    for (size_t i = 0; i < corners.size(); ++i) positions[i] = widened(vertices_[corners[i]]);
    const ClipPolygon polygon = clip({positions.data(), corners.size()}, guardBand_);
    clipped_.clear();
    for (const ClipCorner& corner : std::span(polygon.corners).first(polygon.size)) {
      const auto [x, y, z, w] = corner.position;
      if (w <= 0) return {};
      clipped_.push_back(static_cast<uint32_t>(geometry_.vertices.size()));
      geometry_.vertices.push_back(project({static_cast<float>(x), static_cast<float>(y),
                                            static_cast<float>(z), static_cast<float>(w)}));
      addVaryings(corner, corners);
    }
    return clipped_;
  }

  void addVaryings(const ClipCorner& corner, std::span<const uint32_t> corners) {
    for (size_t word = 0; word < state_.varyings.size(); ++word) {
      const bool isLinear = state_.varyings[word] == ir::Interpolation::Linear;
      double value = 0;
      for (size_t i = 0; i < corners.size(); ++i) {
        const double onScreen = vertices_[corners[i]].position[3] / corner.position[3];
        value += corner.weights[i] * (isLinear ? onScreen : 1) *
                 std::bit_cast<float>(geometry_.varyingsOf(corners[i])[word]);
      }
      geometry_.varyings.push_back(std::bit_cast<Word>(static_cast<float>(value)));
    }
  }

  /// Keeps it if there is a sample within its bounds.
  void add(Primitive primitive) {
    const auto [a, b, c] = primitive.corners;
    if (doubleArea(a, b, c) <= 0) return;
    const Point d = primitive.isParallelogram ? Point{b.x + c.x - a.x, b.y + c.y - a.y} : a;
    const int32_t inset = kSubpixels / (state_.samples == 1 ? 2 : 8);
    const auto first = [&](int32_t p, int32_t q, int32_t r, int32_t s) {
      return (std::min(std::min(p, q), std::min(r, s)) + inset - 1) >> 8;
    };
    const auto end = [&](int32_t p, int32_t q, int32_t r, int32_t s) {
      return ((std::max(std::max(p, q), std::max(r, s)) - inset) >> 8) + 1;
    };
    static_assert(kSubpixels == 1 << 8);
    primitive.box = window_ & Box{first(a.x, b.x, c.x, d.x), first(a.y, b.y, c.y, d.y),
                                  end(a.x, b.x, c.x, d.x), end(a.y, b.y, c.y, d.y)};
    if (!primitive.box.isEmpty()) geometry_.primitives.push_back(primitive);
  }

  const SetupState& state_;
  std::span<const ClipVertex> vertices_;
  Geometry& geometry_;
  WorkCounts& counts_;

  const Box window_ = windowOf(state_);
  const ScreenAxis x_{state_.viewport.width / 2.0,
                      state_.viewport.x + (state_.viewport.width / 2.0), state_.size.width / 2.0};
  const ScreenAxis y_{state_.viewport.height / -2.0,
                      state_.viewport.y + (state_.viewport.height / 2.0), state_.size.height / 2.0};
  const ClipVolume guardBand_{
      x_.fromPixels(x_.targetCentre - kGuardBand), x_.fromPixels(x_.targetCentre + kGuardBand),
      y_.fromPixels(y_.targetCentre + kGuardBand), y_.fromPixels(y_.targetCentre - kGuardBand)};
  const bool holdsViewport_ =
      guardBand_.outcode({-1, -1, 0, 1}) == 0 && guardBand_.outcode({1, 1, 0, 1}) == 0;
  std::vector<Outcodes> outcodes_{vertices_.size()};
  std::vector<uint32_t> clipped_;
};

}  // namespace

void setUp(const SetupState& state, std::span<const ClipVertex> vertices,
           std::span<const uint32_t> corners, Geometry& geometry, WorkCounts& counts) {
  PrimitiveSetup setup(state, vertices, geometry, counts);
  for (; !corners.empty(); corners = corners.subspan(state.verticesPerPrimitive)) {
    switch (state.verticesPerPrimitive) {
      case 1: setup.addPoint(corners[0]); break;
      case 2: setup.addLine(corners.first<2>()); break;
      default: setup.addTriangle(corners.first<3>());
    }
  }
}

}  // namespace matiz::sim
