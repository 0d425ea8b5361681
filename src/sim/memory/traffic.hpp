#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/counts.hpp"
#include "sim/lanes.hpp"
#include "sim/memory/memory.hpp"
#include "sim/profile.hpp"

namespace matiz::sim {

/// Notes which cache lines one thread touches during one pass. It counts sets of lines and never
/// their order, so the result does not depend on how work is batched or shared out.
class TrafficMeter {
 public:
  TrafficMeter(const Memory& memory, const DeviceProfile& profile);

  /// Starts a piece of work that one core of a GPU would do with a cache of its own: a screen tile,
  /// or a run of vertices or of workgroups.
  void beginUnit();

  /// Each of `lanes` touches `bytes` bytes from `base` plus its own offset, all inside the buffer.
  void touch(frame::BufferId buffer, ResourceTraffic::Role role, uint64_t base, const Word* offsets,
             uint32_t bytes, const ActiveLanes& lanes);
  /// One run of bytes, such as a vertex or a stretch of indices.
  void touch(frame::BufferId buffer, ResourceTraffic::Role role, uint64_t offset, uint64_t bytes);
};

/// All the traffic of a pass: what its threads' meters saw, and that of its attachments, which
/// follows from `counts`.
std::vector<ResourceTraffic> modelTraffic(const Memory& memory, const DeviceProfile& profile,
                                          std::span<const TrafficMeter* const> meters,
                                          const PassCounts& counts);

}  // namespace matiz::sim
