#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/counts.hpp"
#include "sim/lanes.hpp"
#include "sim/memory/line_set.hpp"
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

  /// What has been asked of one resource in one role.
  struct Tally {
    uint64_t requested = 0;
    std::vector<LineSet> levels;  ///< One for a buffer, and none before the first use.
    uint32_t unit = 0;            ///< The last that used it.
  };
  /// For a texture unit to add to.
  Tally& tally(frame::TextureId texture, ResourceTraffic::Role role);

  /// Resource i in role r is at kRoles * i + r.
  static constexpr size_t kRoles = 3;
  std::span<const Tally> bufferTallies() const { return buffers_; }
  std::span<const Tally> textureTallies() const { return textures_; }

 private:
  Tally& tally(frame::BufferId buffer, ResourceTraffic::Role role);
  Tally& enter(Tally& tally) const;

  const frame::Frame* frame_;
  uint32_t lineShift_;
  uint32_t unit_ = 1;
  std::vector<Tally> buffers_;
  std::vector<Tally> textures_;
};

/// All the traffic of a pass: what its threads' meters saw, and that of its attachments, which
/// follows from `counts`.
std::vector<ResourceTraffic> modelTraffic(const Memory& memory, const DeviceProfile& profile,
                                          std::span<const TrafficMeter* const> meters,
                                          const PassCounts& counts);

}  // namespace matiz::sim
