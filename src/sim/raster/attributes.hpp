#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "frame/pipeline.hpp"
#include "sim/lanes.hpp"

namespace matiz::sim {

/// The offset of an attribute that lies outside its buffer. It reads as zeros.
constexpr Word kNoOffset = UINT32_MAX;

/// Reads an attribute for each of `offsets`, into one array for each component that is not null.
/// Components that the format lacks are 0, and the fourth 1.
void fetchAttribute(const frame::VertexFormat& format, const std::byte* bytes,
                    std::span<const Word> offsets, const std::array<Word*, 4>& components);

}  // namespace matiz::sim
