#include "sim/memory/kernels/sampling.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <span>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/memory/kernels/sampling.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "sim/memory/kernels/codec-inl.hpp"
#include "sim/memory/kernels/place-inl.hpp"
#include "sim/memory/kernels/taps-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace matiz::sim::HWY_NAMESPACE {
namespace {

using frame::Filter;
using Kind = Field::Kind;

/// One vector of a batch's lanes. Each mask has a bit for each of them.
struct LaneRun {
  uint32_t first;
  uint32_t active;
  uint32_t needed;  ///< In a quad with an active lane.
};

/// Runs `work` on each vector that has a needed lane.
template <class Work>
HWY_INLINE void forEachVector(const ActiveLanes& lanes, const Work& work) {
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

HWY_INLINE Floats lerp(Floats a, Floats b, Floats weight) {
  return Add(a, Mul(Sub(b, a), weight));
}

/// Keeps an infinity, and the sign of a zero, where the weight is 0.
HWY_INLINE Floats carefulLerp(Floats a, Floats b, Floats weight) {
  const Floats mixed = Add(Mul(a, Sub(floats(1), weight)), Mul(b, weight));
  return IfThenElse(Or(Eq(weight, Zero(kF)), Eq(a, b)), a, mixed);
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

/// What sampling, gathering and loading share.
class Reader {
 public:
  Reader(const BoundTexture& texture, const TextureOperands& operands, LineSet* lines)
      : texture_(texture),
        operands_(operands),
        lines_(lines),
        compares_(operands.reference != nullptr && texture.sampler.compare),
        isCube_(texture.type.cube()) {
    for (uint32_t c = 0; c < 4; ++c) {
      if (operands.result[c] == nullptr) continue;
      const Field& field = texture.layout.fields[c];
      if (field.kind == Kind::Absent) {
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

  template <bool KeepsBoth>
  HWY_INLINE TexelPair along(uint32_t axis, Floats at, uint32_t size, FloatMask isLinear) const {
    return pairAt<KeepsBoth>(at, size, texture_.sampler.wrap[axis], operands_.offset[axis],
                             isLinear);
  }

  /// A channel's value, or whether it passes the comparison.
  HWY_NOINLINE Floats valueOf(const Field& field, Ints word, uint32_t lane) const {
    const Floats value = decode(field, word);
    if (!compares_) return value;
    Floats reference = loadFloats(operands_.reference + lane);
    if (field.kind == Kind::Unorm) reference = limit(reference, 0, 1);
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

/// A sample is a weighted sum of bilinear footprints, over probes, levels and slices. The lanes of
/// a vector take each level together, and each adds its terms in an order of its own alone.
class Sampler : public Reader {
 public:
  Sampler(const BoundTexture& texture, const TextureOperands& operands, LineSet* lines)
      : Reader(texture, operands, lines),
        sampler_(texture.sampler),
        isVolume_(texture.type.dimension == ir::Dimension::D3),
        isSingle_(texture.levels.size() == 1 && sampler_.magFilter == sampler_.minFilter &&
                  (sampler_.anisotropy == 1 || operands.level != nullptr)),
        mayBeNan_(texture.layout.fields[0].kind == Kind::Float ||
                  texture.layout.fields[0].kind == Kind::SmallFloat) {}

  HWY_INLINE void run(const LaneRun& run) const {
    const SamplePlace place = placeOf(texture_, operands_, run.first);
    if (isSingle_) {
      addLevel(run, place, 0, maskOf(sampler_.magFilter == Filter::Linear ? UINT32_MAX : 0),
               floats(1));
    } else {
      addProbes(run, place);
    }
    for (const Channel& channel : constants()) {
      storeWords(ints(channel.constant), channel.result + run.first);
    }
    if (!mayBeNan_) return;
    // Which of two NaNs an operation passes on is up to the compiler.
    for (const Channel& channel : channels()) {
      const Floats value = loadFloats(channel.result + run.first);
      storeWords(IfThenElse(IsNaN(value), floats(NAN), value), channel.result + run.first);
    }
  }

 private:
  HWY_INLINE void clear(const LaneRun& run) const {
    for (const Channel& channel : channels()) storeWords(Zero(kI), channel.result + run.first);
  }

  HWY_INLINE void addProbes(const LaneRun& run, const SamplePlace& centre) const {
    const Coverage coverage = coverageOf(texture_, operands_, run.first);
    Floats level = limit(coverage.level, sampler_.minLevel, sampler_.maxLevel);
    level =
        Mul(Floor(Add(Mul(level, floats(kFilterSteps)), floats(0.5F))), floats(1 / kFilterSteps));
    const FloatMask isLinear = sampler_.magFilter == sampler_.minFilter
                                   ? maskOf(sampler_.magFilter == Filter::Linear ? UINT32_MAX : 0)
                               : sampler_.magFilter == Filter::Linear ? Le(level, Zero(kF))
                                                                      : Gt(level, Zero(kF));
    if (sampler_.mipFilter == Filter::Nearest) level = Ceil(Sub(level, floats(0.5F)));
    const auto last = static_cast<float>(texture_.levels.size() - 1);
    level = limit(level, 0, last);

    const FloatMask isNeeded = maskOf(run.needed);
    const auto finest =
        static_cast<uint32_t>(GetLane(MinOfLanes(kF, IfThenElse(isNeeded, level, floats(last)))));
    clear(run);
    SamplePlace place = centre;
    for (uint32_t probe = 0;; ++probe) {
      const FloatMask takes = And(isNeeded, Lt(floats(probe), coverage.probes));
      if (AllFalse(kF, takes)) return;
      Floats share = IfThenElseZero(takes, floats(1));
      if (sampler_.anisotropy > 1) {
        share = Div(share, coverage.probes);
        place.at =
            moved(centre.at, coverage.length, Sub(Mul(floats(probe + 0.5F), share), floats(0.5F)));
      }
      for (uint32_t i = finest;; ++i) {
        const Floats weight = Max(Sub(floats(1), Abs(Sub(level, floats(i)))), Zero(kF));
        addLevel(run, place, i, isLinear, Mul(weight, share));
        if (AllFalse(kF, And(takes, Gt(level, floats(i))))) break;
      }
    }
  }

  HWY_INLINE Coordinates moved(const Coordinates& from, const Coordinates& by, Floats times) const {
    const Coordinates to{Add(from.u, Mul(by.u, times)), Add(from.v, Mul(by.v, times)),
                         Add(from.w, Mul(by.w, times))};
    return isCube_ ? Coordinates{limit(to.u, 0, 1), limit(to.v, 0, 1), to.w} : to;
  }

  HWY_NOINLINE void addLevel(const LaneRun& run, const SamplePlace& place, uint32_t index,
                             FloatMask isLinear, Floats weight) const {
    const uint32_t weighted = bitsOf(Gt(weight, Zero(kF)));
    if (weighted == 0) return;
    const Surface& level = texture_.levels[index];
    const TapFinder finder{texture_, level, linesOf(index), run.active & weighted};
    TexelPair x = along<false>(0, place.at.u, level.size.width, isLinear);
    TexelPair y = along<false>(1, place.at.v, level.size.height, isLinear);
    if (!isCube_ && !isVolume_) {
      addTaps(run.first, level, finder.inSlice(x, y, place.layer), weight, isSingle_);
    } else if (isCube_) {
      // The nearest texel to a face's far edge is on that face.
      for (TexelPair* pair : {&x, &y}) {
        const Ints most = IfThenElse(RebindMask(kI, isLinear), ints(level.size.width),
                                     ints(level.size.width - 1));
        *pair = {Min(pair->first, most), Min(pair->second, most), pair->weight};
      }
      addTapsRarely(run.first, level, finder.onCube(x, y, place), weight, isSingle_);
    } else {
      const TexelPair z = wrapped(along<false>(2, place.at.w, level.size.depth, isLinear),
                                  level.size.depth, sampler_.wrap[2]);
      if (isSingle_) clear(run);
      for (const bool isFar : {false, true}) {
        addTapsRarely(run.first, level, finder.inSlice(x, y, isFar ? z.second : z.first),
                      Mul(weight, isFar ? z.weight : Sub(floats(1), z.weight)), false);
      }
    }
  }

  HWY_NOINLINE void addTapsRarely(uint32_t lane, const Surface& level, const Taps& taps,
                                  Floats weight, bool isOnly) const {
    addTaps(lane, level, taps, weight, isOnly);
  }

  HWY_INLINE void addTaps(uint32_t lane, const Surface& level, const Taps& taps, Floats weight,
                          bool isOnly) const {
    const bool isPoint = AllTrue(kF, Eq(Add(taps.right, taps.below), Zero(kF)));
    const uint32_t bytes = texture_.layout.bytes;
    Ints words[4] = {Zero(kI), Zero(kI), Zero(kI), Zero(kI)};
    uint32_t fetched = UINT32_MAX;
    for (const Channel& channel : channels()) {
      const Field& field = channel.field;
      if (field.word != fetched) {
        fetched = field.word;
        words[0] = fetchWord(level, bytes, taps.index[0], fetched);
        if (!isPoint) {
          words[1] = fetchWord(level, bytes, taps.index[1], fetched);
          words[2] = fetchWord(level, bytes, taps.index[2], fetched);
          words[3] = fetchWord(level, bytes, taps.index[3], fetched);
        }
      }
      Floats value;
      if (isPoint) {
        value = valueOf(field, words[0], lane);
      } else if (field.kind == Kind::Unorm && !compares_ && !isCube_) {
        const Floats top = lerp(ConvertTo(kF, unsignedField(field, words[0])),
                                ConvertTo(kF, unsignedField(field, words[1])), taps.right);
        const Floats bottom = lerp(ConvertTo(kF, unsignedField(field, words[2])),
                                   ConvertTo(kF, unsignedField(field, words[3])), taps.right);
        value = Div(lerp(top, bottom, taps.below), floats(field.mask()));
      } else {
        value = filter(field, words[0], words[1], words[2], words[3], taps, lane);
      }
      if (!isOnly) {
        // A term of weight 1 is the only one, and may be an integer.
        const Floats sum = loadFloats(channel.result + lane);
        const Floats more = IfThenElse(Gt(weight, Zero(kF)), Add(sum, Mul(value, weight)), sum);
        value = IfThenElse(Eq(weight, floats(1)), value, more);
      }
      storeWords(value, channel.result + lane);
    }
  }

  HWY_INLINE Floats filter(const Field& field, Ints a, Ints b, Ints c, Ints d, const Taps& taps,
                           uint32_t lane) const {
    Floats values[4] = {valueOf(field, a, lane), valueOf(field, b, lane), valueOf(field, c, lane),
                        valueOf(field, d, lane)};
    if (isCube_ && !AllTrue(kI, Eq(taps.missing, Zero(kI)))) {
      for (uint32_t i = 0; i < 4; ++i) {
        const Floats mean = Div(Add(Add(values[i ^ 1], values[i ^ 2]), values[i ^ 3]), floats(3));
        values[i] = IfThenElse(RebindMask(kF, Eq(taps.missing, ints(1 << i))), mean, values[i]);
      }
    }
    return carefulLerp(carefulLerp(values[0], values[1], taps.right),
                       carefulLerp(values[2], values[3], taps.right), taps.below);
  }

  const frame::Sampler& sampler_;
  bool isVolume_;
  bool isSingle_;  ///< One level, filtered one way, so that the level need not be worked out.
  bool mayBeNan_;
};

class Gatherer : public Reader {
 public:
  using Reader::Reader;

  HWY_INLINE void run(const LaneRun& run) const {
    const SamplePlace place = placeOf(texture_, operands_, run.first);
    const Surface& level = texture_.levels[0];
    const TapFinder finder{texture_, level, lines_, run.active};
    const TexelPair x = along<true>(0, place.at.u, level.size.width, maskOf(UINT32_MAX));
    const TexelPair y = along<true>(1, place.at.v, level.size.height, maskOf(UINT32_MAX));
    const Taps taps = isCube_ ? finder.onCube(x, y, place) : finder.inSlice(x, y, place.layer);

    const uint32_t component = operands_.component % 4;
    const Field& field = texture_.layout.fields[component];
    constexpr std::array<uint32_t, 4> kTapOfResult{2, 3, 1, 0};
    for (uint32_t i = 0; i < 4; ++i) {
      if (operands_.result[i] == nullptr) continue;
      const Ints word =
          field.kind == Kind::Absent
              ? ints(texture_.layout.absent(component))
              : fetchWord(level, texture_.layout.bytes, taps.index[kTapOfResult[i]], field.word);
      storeWords(valueOf(field, word, run.first), operands_.result[i] + run.first);
    }
  }
};

class Loader : public Reader {
 public:
  Loader(const BoundTexture& texture, const TextureOperands& operands, LineSet* lines,
         LaneMask& outside)
      : Reader(texture, operands, lines), outside_(outside) {}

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
  forEachVector(lanes, Sampler(texture, operands, lines));
}

void gatherKernel(const BoundTexture& texture, const TextureOperands& operands,
                  const ActiveLanes& lanes, LineSet* lines) {
  forEachVector(lanes, Gatherer(texture, operands, lines));
}

void loadKernel(const BoundTexture& texture, const TextureOperands& operands,
                const ActiveLanes& lanes, LineSet* lines, LaneMask& outside) {
  forEachVector(lanes, Loader(texture, operands, lines, outside));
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
