#pragma once

// The simulator runs a shader on a batch of lanes at once. A batch is a whole number of waves, the
// lanes that a GPU runs together, and of groups, the lanes that the host computes or skips
// together.

#include <array>
#include <bit>
#include <cstdint>

namespace matiz::sim {

/// One scalar of one lane: the bits of a float or an integer. A half is held as a float, and a bool
/// is all ones or all zeros. Arrays of them, one for each lane, are aligned to 64 bytes.
using Word = uint32_t;

/// Lanes 4k to 4k + 3 of a fragment batch are a quad: top left, top right, bottom left, bottom
/// right.
constexpr uint32_t kQuadLanes = 4;
constexpr uint32_t kGroupLanes = 16;
constexpr uint32_t kMostLanes = 1024;

/// One bit for each group of a batch.
using GroupSet = uint64_t;

/// One bit for each lane of a batch.
struct LaneMask {
  std::array<uint64_t, kMostLanes / 64> words{};

  static LaneMask first(uint32_t count) {
    LaneMask mask;
    for (uint32_t i = 0; i < count / 64; ++i) mask.words[i] = UINT64_MAX;
    if (count % 64 != 0) mask.words[count / 64] = (uint64_t{1} << (count % 64)) - 1;
    return mask;
  }

  bool has(uint32_t lane) const { return ((words[lane / 64] >> (lane % 64)) & 1) != 0; }
  void set(uint32_t lane) { words[lane / 64] |= uint64_t{1} << (lane % 64); }
  uint16_t group(uint32_t i) const { return static_cast<uint16_t>(words[i / 4] >> (i % 4 * 16)); }
};

/// The lanes that an operation is for.
struct ActiveLanes {
  const LaneMask& mask;
  GroupSet groups;  ///< Those with a lane in `mask`.
};

/// Calls `visit` with the position of each set bit, lowest first.
template <class Visit>
void forEachBit(uint64_t bits, const Visit& visit) {
  for (; bits != 0; bits &= bits - 1) visit(static_cast<uint32_t>(std::countr_zero(bits)));
}

template <class Visit>
void forEachLane(const LaneMask& mask, GroupSet groups, const Visit& visit) {
  forEachBit(groups, [&](uint32_t group) {
    forEachBit(mask.group(group), [&](uint32_t bit) { visit((group * kGroupLanes) + bit); });
  });
}

}  // namespace matiz::sim
