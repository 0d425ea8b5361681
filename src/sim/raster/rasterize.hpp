#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "sim/raster/primitive.hpp"

namespace matiz::sim {

/// The quads of one tile in which `primitive` covers a sample, by the top-left rule. They come in
/// blocks of 8x8 pixels and in Z order within each, so that 4 of them span 4x4 pixels, and 8 span
/// 8x4.
std::span<Quad> rasterize(const Primitive& primitive, const Box& tile, uint32_t samples,
                          std::array<Quad, kTileQuads>& quads);

}  // namespace matiz::sim
