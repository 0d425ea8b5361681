// Edge functions, after Pineda, "A Parallel Algorithm for Polygon Rasterization" (1988).

#include "sim/raster/rasterize.hpp"

#include <algorithm>

namespace matiz::sim {
namespace {

constexpr int32_t kBlockSide = 8;
constexpr int32_t kEighths = 8;

constexpr std::array<Point, 16> kBlockQuads = [] {
  std::array<Point, 16> quads;
  for (int32_t i = 0; i < 16; ++i) quads[i] = {(i & 1) * 2 + (i & 4), (i & 2) + (i & 8) / 2};
  return quads;
}();

/// The bits, by kBlockQuads, of the quads before each column or row of a block's quads.
constexpr std::array<uint32_t, 5> kQuadsLeftOf{0, 0x0505, 0x0F0F, 0x5F5F, 0xFFFF};
constexpr std::array<uint32_t, 5> kQuadsAbove{0, 0x0033, 0x00FF, 0x33FF, 0xFFFF};

/// `a * x + b * y + c` is negative outside. Samples lie on eighths of a pixel, so these are the
/// unit of x and y, counted from the tile's corner.
struct Edge {
  int32_t a = 0;
  int32_t b = 0;
  int64_t c = 0;

  Edge() = default;
  Edge(Point from, Point to, const Box& tile) : a(from.y - to.y), b(to.x - from.x) {
    static_assert(kSubpixels / kEighths == 1 << 5);
    const bool isTopOrLeft = a > 0 || (a == 0 && b > 0);
    c = ((int64_t{a} * ((tile.left * kSubpixels) - from.x)) +
         (int64_t{b} * ((tile.top * kSubpixels) - from.y)) - (isTopOrLeft ? 0 : 1)) >>
        5;
  }

  int64_t atPixel(int32_t x, int32_t y) const {
    return c + (((int64_t{a} * x) + (int64_t{b} * y)) * kEighths);
  }
  /// The most that it rises and falls across a square of pixels.
  int64_t rise(int32_t side) const {
    return int64_t{std::max(a, 0) + std::max(b, 0)} * side * kEighths;
  }
  int64_t fall(int32_t side) const {
    return int64_t{std::min(a, 0) + std::min(b, 0)} * side * kEighths;
  }
};

template <uint32_t Edges, uint32_t Samples>
class Rasterizer {
 public:
  Rasterizer(const std::array<Point, Edges>& corners, const Box& tile, const Box& box)
      : box_{box.left - tile.left, box.top - tile.top, box.right - tile.left,
             box.bottom - tile.top} {
#pragma GCC unroll 4
    for (uint32_t i = 0; i < Edges; ++i) {
      const Edge& edge = edges_[i] = {corners[i], corners[(i + 1) % Edges], tile};
      const QuadInts pixels = QuadInts{0, edge.a, edge.b, edge.a + edge.b} * kEighths;
#pragma GCC unroll 4
      for (uint32_t sample = 0; sample < Samples; ++sample) {
        const Point at = samplePosition(Samples, sample);
        offsets_[i][sample] = pixels + ((edge.a * at.x) + (edge.b * at.y));
      }
    }
  }

  Quad* run(Quad* next) const {
    const bool isSmall = box_.width() <= kBlockSide && box_.height() <= kBlockSide;
    if (!isSmall && misses(0, 0, kTileSide)) return next;
    for (int32_t y = box_.top & -kBlockSide; y < box_.bottom; y += kBlockSide) {
      for (int32_t x = box_.left & -kBlockSide; x < box_.right; x += kBlockSide) {
        if (!isSmall && fills(x, y)) {
          next = addWholeBlock(x, y, next);
        } else if (isSmall || !misses(x, y, kBlockSide)) {
          next = addPartOfBlock(x, y, next);
        }
      }
    }
    return next;
  }

 private:
  bool misses(int32_t x, int32_t y, int32_t side) const {
    return std::ranges::any_of(
        edges_, [&](const Edge& edge) { return edge.atPixel(x, y) + edge.rise(side) < 0; });
  }

  bool fills(int32_t x, int32_t y) const {
    return x >= box_.left && y >= box_.top && x + kBlockSide <= box_.right &&
           y + kBlockSide <= box_.bottom && std::ranges::all_of(edges_, [&](const Edge& edge) {
             return edge.atPixel(x, y) + edge.fall(kBlockSide) >= 0;
           });
  }

  static Quad* addWholeBlock(int32_t x, int32_t y, Quad* next) {
#pragma GCC unroll 16
    for (const Point& quad : kBlockQuads) {
      *next++ = {static_cast<uint8_t>(x + quad.x), static_cast<uint8_t>(y + quad.y),
                 coverageOf(0xF, Samples)};
    }
    return next;
  }

  Quad* addPartOfBlock(int32_t x, int32_t y, Quad* next) const {
    // An edge changes by less than this within a block, so clamping keeps every sign.
    constexpr int64_t kFar = 1 << 30;
    std::array<int32_t, Edges> atCorner{};
#pragma GCC unroll 4
    for (uint32_t i = 0; i < Edges; ++i) {
      atCorner[i] = static_cast<int32_t>(std::clamp(edges_[i].atPixel(x, y), -kFar, kFar));
    }
    const Box box = Box{box_.left - x, box_.top - y, box_.right - x, box_.bottom - y} &
                    Box{0, 0, kBlockSide, kBlockSide};
    const uint32_t inBox = kQuadsLeftOf[(box.right + 1) / 2] & ~kQuadsLeftOf[box.left / 2] &
                           kQuadsAbove[(box.bottom + 1) / 2] & ~kQuadsAbove[box.top / 2];
    forEachBit(inBox, [&](uint32_t index) {
      const Point quad = kBlockQuads[index];
      const uint32_t pixels =
          (quad.x < box.left ? 0b1010 : 0xF) & (quad.x + 1 < box.right ? 0xF : 0b0101) &
          (quad.y < box.top ? 0b1100 : 0xF) & (quad.y + 1 < box.bottom ? 0xF : 0b0011);
      const Coverage coverage = coverageOf(pixels, Samples) & ~outside(atCorner, quad);
      if (coverage == 0) return;
      *next++ = {static_cast<uint8_t>(x + quad.x), static_cast<uint8_t>(y + quad.y), coverage};
    });
    return next;
  }

  uint32_t outside(const std::array<int32_t, Edges>& atCorner, Point quad) const {
    std::array<QuadInts, Samples> signs{};
#pragma GCC unroll 4
    for (uint32_t i = 0; i < Edges; ++i) {
      const int32_t atQuad =
          atCorner[i] + (((edges_[i].a * quad.x) + (edges_[i].b * quad.y)) * kEighths);
#pragma GCC unroll 4
      for (uint32_t s = 0; s < Samples; ++s) signs[s] |= offsets_[i][s] + atQuad;
    }
    uint32_t bits = 0;
#pragma GCC unroll 4
    for (uint32_t s = 0; s < Samples; ++s) bits |= signsOf(signs[s]) << (s * kQuadLanes);
    return bits;
  }

  Box box_;  ///< Within the tile.
  std::array<Edge, Edges> edges_;
  /// From a quad's corner to each of its samples.
  std::array<std::array<QuadInts, Samples>, Edges> offsets_;
};

template <uint32_t Samples>
Quad* rasterizeAt(const Primitive& primitive, const Box& tile, Quad* quads) {
  const Box box = primitive.box & tile;
  if (!primitive.isParallelogram) {
    return Rasterizer<3, Samples>(primitive.corners, tile, box).run(quads);
  }
  const auto [a, b, c] = primitive.corners;
  const Point opposite{b.x + c.x - a.x, b.y + c.y - a.y};
  return Rasterizer<4, Samples>({a, b, opposite, c}, tile, box).run(quads);
}

}  // namespace

std::span<Quad> rasterize(const Primitive& primitive, const Box& tile, uint32_t samples,
                          std::array<Quad, kTileQuads>& quads) {
  if ((primitive.box & tile).isEmpty()) return {};
  return {quads.data(), samples == 1 ? rasterizeAt<1>(primitive, tile, quads.data())
                                     : rasterizeAt<kMostSamples>(primitive, tile, quads.data())};
}

}  // namespace matiz::sim
