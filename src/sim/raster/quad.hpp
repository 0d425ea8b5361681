#pragma once

// The pipeline works on quads of 2x2 pixels, and one quad is one vector of the host's.

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

#include "sim/lanes.hpp"

namespace matiz::sim {

/// One value for each pixel of a quad: top left, top right, bottom left, bottom right.
using QuadFloats = float __attribute__((vector_size(16)));
using QuadInts = int32_t __attribute__((vector_size(16)));

/// Bit `4 * sample + pixel` for each sample of a quad.
using Coverage = uint16_t;

constexpr uint32_t kMostSamples = 4;
constexpr int32_t kTileSide = 64;
constexpr uint32_t kTileQuads = kTileSide * kTileSide / kQuadLanes;

struct Point {
  int32_t x = 0;
  int32_t y = 0;
};

/// In eighths of a pixel from its top left.
constexpr Point samplePosition(uint32_t samples, uint32_t sample) {
  constexpr std::array<Point, kMostSamples> kOfFour{{{3, 1}, {7, 3}, {1, 5}, {5, 7}}};
  return samples == 1 ? Point{4, 4} : kOfFour[sample];
}

/// Pixels, without the right column and the bottom row.
struct Box {
  int32_t left = 0;
  int32_t top = 0;
  int32_t right = 0;
  int32_t bottom = 0;

  int32_t width() const { return right - left; }
  int32_t height() const { return bottom - top; }
  bool isEmpty() const { return right <= left || bottom <= top; }
  Box operator&(const Box& other) const {
    return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
            std::min(bottom, other.bottom)};
  }
};

struct Quad {
  uint8_t x = 0;  ///< Of its top left pixel, within the tile.
  uint8_t y = 0;
  Coverage coverage = 0;

  /// Its place among the quads of the tile, row by row.
  uint32_t index() const { return (y * (kTileSide / 4)) + (x / 2); }
};

/// Moves the quads that cover something to the front, and gives them.
inline std::span<Quad> withCoverage(std::span<Quad> quads) {
  Quad* kept = quads.data();
  for (const Quad quad : quads) {
    *kept = quad;
    kept += quad.coverage != 0 ? 1 : 0;
  }
  return {quads.data(), kept};
}

/// Four bits, for the pixels with any sample covered.
constexpr uint32_t pixelsOf(uint32_t coverage) {
  coverage |= coverage >> 8;
  return (coverage | (coverage >> 4)) & 0xF;
}

/// Four bits, for the pixels with all their samples covered.
constexpr uint32_t wholePixelsOf(uint32_t coverage, uint32_t samples) {
  return samples == 1 ? coverage : pixelsOf(~coverage & 0xFFFF) ^ 0xF;
}

constexpr Coverage coverageOf(uint32_t pixels, uint32_t samples) {
  return static_cast<Coverage>(samples == 1 ? pixels : pixels * 0x1111);
}

/// The first pixel's coverage under a mask with one bit for each sample.
constexpr Coverage spreadSamples(uint32_t mask) {
  return static_cast<Coverage>((mask & 1) | ((mask & 2) << 3) | ((mask & 4) << 6) |
                               ((mask & 8) << 9));
}

/// A table in one word, since not every processor has an instruction that counts bits.
constexpr uint32_t countOf(uint32_t pixels) {
  return (0x4332'3221'3221'2110 >> (pixels * 4)) & 0xF;
}

/// Four bits, for the negative values. A comparison gives -1 where it holds.
inline uint32_t signsOf(QuadInts values) {
#ifdef __SSE__
  return __builtin_ia32_movmskps(std::bit_cast<QuadFloats>(values));
#else
  const QuadInts bits = (values < 0) & QuadInts{1, 2, 4, 8};
  return bits[0] | bits[1] | bits[2] | bits[3];
#endif
}

/// The reverse.
inline QuadInts maskOf(uint32_t pixels) {
  return (QuadInts{1, 2, 4, 8} & static_cast<int32_t>(pixels)) != 0;
}

/// NaN becomes `low`.
inline QuadFloats clamped(QuadFloats values, float low, float high) {
  values = values > low ? values : low;
  return values < high ? values : high;
}

template <class Vector>
Vector loadQuad(const Word* lanes) {
  Vector values;
  std::memcpy(&values, lanes, sizeof values);
  return values;
}

template <class Vector>
void storeQuad(Word* lanes, Vector values) {
  std::memcpy(lanes, &values, sizeof values);
}

/// One word for each lane of the largest batch.
struct alignas(64) LaneWords : std::array<Word, kMostLanes> {};

}  // namespace matiz::sim
