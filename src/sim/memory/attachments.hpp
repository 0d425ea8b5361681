#pragma once

// What a render pass's attachments cost in traffic, which follows from its counts alone.

#include <vector>

#include "frame/frame.hpp"
#include "sim/counts.hpp"
#include "sim/profile.hpp"

namespace matiz::sim {

/// The share of repeated fetches that miss the cache, with this many bytes touched in between.
double missShare(const DeviceProfile& profile, double bytesBetween);

/// The tile of a GPU that renders by tiles: the largest, up to 32 pixels a side, whose samples of
/// all attachments fit in the profile's tile memory.
frame::Extent tileSize(const frame::Frame& frame, const frame::RenderPass& pass,
                       const DeviceProfile& profile);

/// One entry for each attachment and resolve target, and on a tiler one for its lists of triangles.
std::vector<ResourceTraffic> modelAttachments(const frame::Frame& frame,
                                              const frame::RenderPass& pass,
                                              const DeviceProfile& profile,
                                              const PassCounts& counts);

}  // namespace matiz::sim
