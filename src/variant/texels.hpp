#pragma once

// The experiments that change what a pass reads, and keep its arithmetic.

#include "variant/experiment.hpp"

namespace matiz::variant {

/// How many mip levels `fewerTexels` goes up.
constexpr uint32_t kFewerTexelsShift = 2;

/// Textures two mip levels smaller than the level really used: a sixteenth of the texels.
/// Storage arrays are read in a sixteenth of their length.
Variant fewerTexels(const frame::Frame& frame);

/// Textures of at most 16 texels a side, which any cache holds.
Variant tinyTextures(const frame::Frame& frame);

/// Textures of the same size and filter with half the bytes a texel.
Variant narrowerTexels(const frame::Frame& frame);

}  // namespace matiz::variant
