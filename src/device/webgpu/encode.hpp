#pragma once

#include <span>

#include "device/webgpu/steps.hpp"

namespace matiz::device::webgpu {

/// Where a pass writes the time of its beginning. That of its end goes in the next query.
struct QueryPair {
  WGPUQuerySet set = nullptr;
  uint32_t first = 0;
};

/// Encodes every step. `queries` has one pair for each pass, or none at all. If there are
/// `statistics`, each render pass counts into the next of its queries.
void encodeSteps(WGPUCommandEncoder encoder, const frame::Frame& frame, const Resources& resources,
                 std::span<const BoundStep> steps, std::span<const QueryPair> queries,
                 WGPUQuerySet statistics = nullptr);

}  // namespace matiz::device::webgpu
