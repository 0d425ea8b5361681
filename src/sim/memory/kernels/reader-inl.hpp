// What sampling, gathering and loading share. Highway includes this once for each instruction set.

#if defined(MATIZ_SIM_MEMORY_READER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MATIZ_SIM_MEMORY_READER_INL
#undef MATIZ_SIM_MEMORY_READER_INL
#else
#define MATIZ_SIM_MEMORY_READER_INL
#endif

#include <array>
#include <bit>
#include <span>

#include <hwy/highway.h>

#include "sim/memory/kernels/codec-inl.hpp"
#include "sim/memory/kernels/sampling.hpp"
#include "sim/memory/kernels/taps-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace matiz::sim::HWY_NAMESPACE {

/// One vector of a batch's lanes. Each mask has a bit for each of them.
struct LaneRun {
  uint32_t first;
  uint32_t active;
  uint32_t needed;  ///< In a quad with an active lane.
};

/// Runs `work` on each vector that has a needed lane.
template <class Work>
HWY_INLINE void forEachVector(const ActiveLanes& lanes, Work& work) {
  constexpr uint32_t kAll = (1 << kWidth) - 1;
  for (GroupSet groups = lanes.groups; groups != 0; groups &= groups - 1) {
    const uint32_t group = std::countr_zero(groups);
    const uint32_t active = lanes.mask.group(group);
    const uint32_t pairs = active | (active >> 1);
    const uint32_t needed = ((pairs | (pairs >> 2)) & 0x1111) * 0xF;
    for (uint32_t i = 0; i < kGroupLanes; i += kWidth) {
      const LaneRun run{(group * kGroupLanes) + i, (active >> i) & kAll, (needed >> i) & kAll};
      if (run.needed != 0) work.run(run);
    }
  }
}

HWY_INLINE FloatMask maskOf(uint32_t bits) {
  const auto each = Shl(Set(kU, 1), Iota(kU, 0));
  return RebindMask(kF, TestBit(Set(kU, bits), each));
}

HWY_INLINE FloatMask passes(frame::Compare compare, Floats reference, Floats depth) {
  using enum frame::Compare;
  switch (compare) {
    case Never: return maskOf(0);
    case Less: return Lt(reference, depth);
    case Equal: return Eq(reference, depth);
    case LessEqual: return Le(reference, depth);
    case Greater: return Gt(reference, depth);
    case NotEqual: return Not(Eq(reference, depth));
    case GreaterEqual: return Ge(reference, depth);
    default: return maskOf(UINT32_MAX);
  }
}

class TexelReader {
 public:
  TexelReader(const BoundTexture& texture, const TextureOperands& operands, LineSet* lines)
      : texture_(texture),
        operands_(operands),
        lines_(lines),
        compares_(operands.reference != nullptr && texture.sampler.compare),
        isCube_(texture.type.cube()) {
    for (uint32_t c = 0; c < 4; ++c) {
      if (operands.result[c] == nullptr) continue;
      const Field& field = texture.layout.fields[c];
      if (field.kind == Field::Kind::Absent) {
        constants_[constantCount_++] = {field, operands.result[c], texture.layout.absent(c)};
      } else {
        channels_[channelCount_++] = {field, operands.result[c]};
      }
    }
  }

 protected:
  struct Channel {
    Field field;
    Word* result = nullptr;
    Word constant = 0;
  };

  std::span<const Channel> channels() const { return {channels_.data(), channelCount_}; }
  std::span<const Channel> constants() const { return {constants_.data(), constantCount_}; }
  LineSet* linesOf(uint32_t level) const { return lines_ != nullptr ? lines_ + level : nullptr; }

  HWY_INLINE Axis axisOf(uint32_t axis, uint32_t size) const {
    return {size, texture_.sampler.wrap[axis], operands_.offset[axis]};
  }

  /// A channel's value, or whether it passes the comparison.
  HWY_INLINE Floats valueOf(const Field& field, Ints word, uint32_t lane) const {
    const Floats value = decode(field, word);
    if (!compares_) return value;
    Floats reference = loadFloats(operands_.reference + lane);
    if (field.kind == Field::Kind::Unorm) reference = limit(reference, 0, 1);
    return IfThenElseZero(passes(*texture_.sampler.compare, reference, value), floats(1));
  }

  const BoundTexture& texture_;
  const TextureOperands& operands_;
  LineSet* lines_;
  bool compares_;
  bool isCube_;

 private:
  std::array<Channel, 4> channels_;
  std::array<Channel, 4> constants_;
  size_t channelCount_ = 0;
  size_t constantCount_ = 0;
};

}  // namespace matiz::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
