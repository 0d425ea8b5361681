#include "sim/memory/traffic.hpp"

#include <algorithm>
#include <bit>

namespace matiz::sim {

TrafficMeter::TrafficMeter(const Memory& memory, const DeviceProfile& profile)
    : frame_(&memory.frame()),
      lineShift_(std::countr_zero(profile.cacheLineBytes)),
      buffers_(kRoles * frame_->buffers.size()),
      textures_(kRoles * frame_->textures.size()) {}

void TrafficMeter::beginUnit() {
  ++unit_;
}

TrafficMeter::Tally& TrafficMeter::enter(Tally& tally) const {
  if (tally.unit == unit_) return tally;
  tally.unit = unit_;
  for (LineSet& lines : tally.levels) lines.stamp = unit_ << LineSet::kFootprintBits;
  return tally;
}

TrafficMeter::Tally& TrafficMeter::tally(frame::BufferId buffer, ResourceTraffic::Role role) {
  Tally& found = buffers_[(kRoles * buffer.index) + static_cast<size_t>(role)];
  if (found.levels.empty()) {
    const auto size = static_cast<uint32_t>(frame_->buffers[buffer].size);
    found.levels.emplace_back(frame::Extent{.width = size}, 1, 1U << lineShift_);
  }
  return enter(found);
}

TrafficMeter::Tally& TrafficMeter::tally(frame::TextureId texture, ResourceTraffic::Role role) {
  Tally& found = textures_[(kRoles * texture.index) + static_cast<size_t>(role)];
  if (found.levels.empty()) {
    const frame::Texture& used = frame_->textures[texture];
    found.levels.reserve(used.levels);
    for (uint32_t level = 0; level < used.levels; ++level) {
      found.levels.emplace_back(used.levelSize(level), ir::info(used.format).bytes * used.samples,
                                1U << lineShift_);
    }
  }
  return enter(found);
}

namespace {

/// `bytes` is not 0. What lies past the buffer's end is left out.
void markBytes(LineSet& lines, uint64_t offset, uint64_t bytes) {
  const uint64_t end = std::min<uint64_t>(((offset + bytes - 1) >> lines.shiftX) + 1, lines.count);
  for (uint64_t line = offset >> lines.shiftX; line < end; ++line) lines.mark(line);
}

}  // namespace

void TrafficMeter::touch(frame::BufferId buffer, ResourceTraffic::Role role, uint64_t base,
                         const Word* offsets, uint32_t bytes, const ActiveLanes& lanes) {
  if (bytes == 0) return;
  Tally& used = tally(buffer, role);
  LineSet& lines = used.levels[0];
  uint64_t count = 0;
  forEachLane(lanes.mask, lanes.groups, [&](uint32_t lane) {
    markBytes(lines, base + offsets[lane], bytes);
    ++count;
  });
  used.requested += count * bytes;
}

void TrafficMeter::touch(frame::BufferId buffer, ResourceTraffic::Role role, uint64_t offset,
                         uint64_t bytes) {
  if (bytes == 0) return;
  Tally& used = tally(buffer, role);
  used.requested += bytes;
  markBytes(used.levels[0], offset, bytes);
}

}  // namespace matiz::sim
