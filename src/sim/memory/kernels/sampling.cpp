#include "sim/memory/kernels/sampling.hpp"

#include <array>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/memory/kernels/sampling.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "sim/memory/kernels/codec-inl.hpp"
#include "sim/memory/kernels/place-inl.hpp"
#include "sim/memory/kernels/reader-inl.hpp"
#include "sim/memory/kernels/sampler-inl.hpp"
#include "sim/memory/kernels/taps-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace matiz::sim::HWY_NAMESPACE {
namespace {

class Gatherer : public TexelReader {
 public:
  using TexelReader::TexelReader;

  HWY_INLINE void run(const LaneRun& run) const {
    const SamplePlace place = placeOf(texture_, operands_, run.first);
    const Surface& level = texture_.levels[0];
    const Axis across = axisOf(0, level.size.width);
    const Axis down = axisOf(1, level.size.height);
    const TexelPair x = across.pairAt<true>(place.at.u, maskOf(UINT32_MAX));
    const TexelPair y = down.pairAt<true>(place.at.v, maskOf(UINT32_MAX));
    const TapFinder finder(level, across, down, lines_);
    Taps taps;
    if (isCube_) {
      finder.onCube(x, y, place, run.active, taps);
    } else {
      finder.inSlice(x, y, place.layer, run.active, taps);
    }

    const uint32_t component = operands_.component % 4;
    const Field& field = texture_.layout.fields[component];
    constexpr std::array<uint32_t, 4> kTapOfResult{2, 3, 1, 0};
    for (uint32_t i = 0; i < 4; ++i) {
      if (operands_.result[i] == nullptr) continue;
      const Ints word =
          field.kind == Field::Kind::Absent
              ? ints(texture_.layout.absent(component))
              : fetchWord(level, texture_.layout.bytes, taps.index[kTapOfResult[i]], field.word);
      storeWords(valueOf(field, word, run.first), operands_.result[i] + run.first);
    }
  }
};

class Loader : public TexelReader {
 public:
  Loader(const BoundTexture& texture, const TextureOperands& operands, LineSet* lines,
         LaneMask& outside)
      : TexelReader(texture, operands, lines), outside_(outside) {}

  HWY_INLINE void run(const LaneRun& run) const {
    for (Word* result : operands_.result) {
      if (result != nullptr) storeWords(Zero(kI), result + run.first);
    }
    const Ints levels = at(operands_.level, run);
    uint32_t left = run.needed & bitsOf(isBelow(levels, texture_.levels.size()));
    uint32_t found = 0;
    Spilled each(levels);
    while (left != 0) {
      const int32_t level = each[std::countr_zero(left)];
      const IntMask isHere = Eq(levels, ints(level));
      found |= loadLevel(run, level, isHere);
      left &= ~bitsOf(isHere);
    }
    outside_.words[run.first / 64] |= uint64_t{run.active & ~found} << (run.first % 64);
  }

 private:
  static HWY_INLINE Ints at(const Word* words, const LaneRun& run) {
    return words != nullptr ? loadInts(words + run.first) : Zero(kI);
  }
  static HWY_INLINE IntMask isBelow(Ints value, uint32_t count) {
    return AndNot(Lt(value, Zero(kI)), Lt(value, ints(count)));
  }

  /// Gives the lanes whose texel exists.
  HWY_INLINE uint32_t loadLevel(const LaneRun& run, uint32_t index, IntMask exists) const {
    const Surface& level = texture_.levels[index];
    const bool isVolume = texture_.type.dimension == ir::Dimension::D3;
    Ints x = at(operands_.coordinate[0], run);
    Ints y = at(operands_.coordinate[1], run);
    Ints z = at(isVolume ? operands_.coordinate[2] : operands_.layer, run);
    const Ints sample = at(operands_.sample, run);
    exists = And(exists, And(isBelow(x, level.size.width), isBelow(y, level.size.height)));
    exists = And(exists, isBelow(z, isVolume ? level.size.depth : texture_.layers));
    exists = And(exists, isBelow(sample, level.samples));
    x = IfThenElseZero(exists, x);
    y = IfThenElseZero(exists, y);
    z = Add(IfThenElseZero(exists, z), ints(texture_.firstLayer));
    if (lines_ != nullptr) markTexels(lines_[index], x, y, z, run.active & bitsOf(exists));

    const Ints texel =
        Add(Mul(texelIndex(level, x, y, z), ints(level.samples)), IfThenElseZero(exists, sample));
    Ints word = Zero(kI);
    uint32_t fetched = UINT32_MAX;
    for (const Channel& channel : channels()) {
      if (channel.field.word != fetched) {
        fetched = channel.field.word;
        word = fetchWord(level, texture_.layout.bytes, texel, fetched);
      }
      storeWhere(exists, BitCast(kI, decode(channel.field, word)), channel.result + run.first);
    }
    for (const Channel& channel : constants()) {
      storeWhere(exists, ints(channel.constant), channel.result + run.first);
    }
    return bitsOf(exists);
  }

  static HWY_INLINE void storeWhere(IntMask mask, Ints value, Word* to) {
    storeWords(IfThenElse(mask, value, loadInts(to)), to);
  }

  LaneMask& outside_;
};

}  // namespace

void sampleKernel(const BoundTexture& texture, const TextureOperands& operands,
                  const ActiveLanes& lanes, LineSet* lines) {
  TexelSampler sampler(texture, operands, lines);
  forEachVector(lanes, sampler);
  sampler.flush();
}

void gatherKernel(const BoundTexture& texture, const TextureOperands& operands,
                  const ActiveLanes& lanes, LineSet* lines) {
  const Gatherer gatherer(texture, operands, lines);
  forEachVector(lanes, gatherer);
}

void loadKernel(const BoundTexture& texture, const TextureOperands& operands,
                const ActiveLanes& lanes, LineSet* lines, LaneMask& outside) {
  const Loader loader(texture, operands, lines, outside);
  forEachVector(lanes, loader);
}

}  // namespace matiz::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace matiz::sim {

HWY_EXPORT(sampleKernel);
HWY_EXPORT(gatherKernel);
HWY_EXPORT(loadKernel);

void sampleTexels(const BoundTexture& texture, const TextureOperands& operands,
                  const ActiveLanes& lanes, LineSet* lines) {
  HWY_DYNAMIC_DISPATCH(sampleKernel)(texture, operands, lanes, lines);
}

void gatherTexels(const BoundTexture& texture, const TextureOperands& operands,
                  const ActiveLanes& lanes, LineSet* lines) {
  HWY_DYNAMIC_DISPATCH(gatherKernel)(texture, operands, lanes, lines);
}

void loadTexels(const BoundTexture& texture, const TextureOperands& operands,
                const ActiveLanes& lanes, LineSet* lines, LaneMask& outside) {
  HWY_DYNAMIC_DISPATCH(loadKernel)(texture, operands, lanes, lines, outside);
}

}  // namespace matiz::sim
#endif
