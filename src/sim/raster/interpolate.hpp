#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "ir/module.hpp"
#include "sim/raster/planes.hpp"

namespace matiz::sim {

/// Where a fragment shader wants its inputs, with one word for each lane. Unused ones are null.
struct FragmentInputs {
  struct Varying {
    Word* lanes = nullptr;
    uint32_t word = 0;  ///< Among those of a vertex.
  };
  /// Varyings that share their weights.
  struct Set {
    ir::Interpolation interpolation = ir::Interpolation::Perspective;
    ir::Sampling sampling = ir::Sampling::Center;
    std::vector<Varying> varyings;
  };

  std::vector<Set> sets;
  std::array<Word*, 4> fragCoord{};
  std::array<Word*, 2> pointCoord{};
  Word* frontFacing = nullptr;
  Word* sampleIndex = nullptr;
  Word* sampleMask = nullptr;

  /// Whether more is needed than the quads' places.
  bool needPlanes() const {
    return !sets.empty() || fragCoord[2] || fragCoord[3] || pointCoord[0] || pointCoord[1];
  }
};

/// Consecutive quads of a batch that come from one primitive.
struct QuadRun {
  const Geometry& geometry;
  const Primitive& primitive;
  const Planes& planes;
  std::span<const Quad> quads;
  uint32_t firstLane = 0;
};

/// Fills in all four lanes of each quad. Where the shader runs `perSample`, a quad covers one.
void interpolate(const FragmentInputs& inputs, const QuadRun& run, const Box& tile,
                 uint32_t samples, bool perSample);

}  // namespace matiz::sim
