#pragma once

#include <array>
#include <cstdint>

#include "frame/pipeline.hpp"
#include "sim/lanes.hpp"

namespace matiz::sim {

/// Blends the first `lanes` of `source` into the channels of `destination` that `state` lets it
/// write. For a target that `isNormalized`, what goes in is clamped first.
void blend(const frame::ColorState& state, const std::array<double, 4>& constant, bool isNormalized,
           const std::array<const Word*, 4>& source, const std::array<Word*, 4>& destination,
           uint32_t lanes);

}  // namespace matiz::sim
