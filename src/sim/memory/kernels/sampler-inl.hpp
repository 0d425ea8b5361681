// A sample is a weighted sum of bilinear footprints, over probes, levels and slices. Each lane adds
// its terms in an order that no other lane affects. Highway includes this once for each instruction
// set.

#if defined(MATIZ_SIM_MEMORY_SAMPLER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MATIZ_SIM_MEMORY_SAMPLER_INL
#undef MATIZ_SIM_MEMORY_SAMPLER_INL
#else
#define MATIZ_SIM_MEMORY_SAMPLER_INL
#endif

#include <cmath>
#include <span>

#include <hwy/highway.h>

#include "sim/memory/kernels/codec-inl.hpp"
#include "sim/memory/kernels/place-inl.hpp"
#include "sim/memory/kernels/reader-inl.hpp"
#include "sim/memory/kernels/taps-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace matiz::sim::HWY_NAMESPACE {

/// Keeps an infinity, and the sign of a zero, where the weight is 0.
HWY_INLINE Floats carefulLerp(Floats a, Floats b, Floats weight) {
  const Floats mixed = Add(Mul(a, Sub(floats(1), weight)), Mul(b, weight));
  return IfThenElse(Or(Eq(weight, Zero(kF)), Eq(a, b)), a, mixed);
}

/// One sample is a long chain of dependent instructions. So that the processor overlaps many, each
/// stage is a short loop over all the vectors that have been queued.
class TexelSampler : public TexelReader {
 public:
  TexelSampler(const BoundTexture& texture, const TextureOperands& operands, LineSet* lines)
      : TexelReader(texture, operands, lines),
        sampler_(texture.sampler),
        isVolume_(texture.type.dimension == ir::Dimension::D3),
        hasProbes_(sampler_.anisotropy > 1 && operands.level == nullptr) {}

  HWY_INLINE void run(const LaneRun& run) {
    queue_[queued_++].run = run;
    if (queued_ == kQueueLength) flush();
  }

  HWY_NOINLINE void flush() {
    if (queued_ == 0) return;
    const FloatMask magnifiesLinearly = maskOf(isLinear(sampler_.magFilter) ? UINT32_MAX : 0);
    for (Request& request : requests()) {
      request.place = placeOf(texture_, operands_, request.run.first);
      request.isLinear = magnifiesLinearly;
      request.share = IfThenElseZero(maskOf(request.run.needed), floats(1));
      request.level = Zero(kF);
    }
    const bool hasChoice = texture_.levels.size() > 1 || sampler_.magFilter != sampler_.minFilter;
    const LevelRange range = hasChoice || hasProbes_ ? chooseLevels() : LevelRange{};
    isOneTerm_ = range.finest == range.coarsest && !hasProbes_ && !isVolume_;
    if (!isOneTerm_) {
      for (const Channel& channel : channels()) fill(channel.result, 0);
    }
    for (uint32_t probe = 0; hasProbes_ ? moveToProbe(probe) : probe == 0; ++probe) {
      for (uint32_t level = range.finest; level <= range.coarsest; ++level) addLevel(level);
    }
    for (const Channel& channel : constants()) fill(channel.result, channel.constant);
    for (const Channel& channel : channels()) settleNans(channel);
    queued_ = 0;
  }

 private:
  static constexpr uint32_t kQueueLength = 16;

  struct Request {
    LaneRun run;
    SamplePlace place;
    Coordinates centre;
    Coverage coverage;
    Floats level;
    Floats share;  ///< Of the present probe.
    FloatMask isLinear;
  };

  struct Term {
    const Request* request;
    uint32_t marked;  ///< The active lanes that it counts for.
    bool isPoint;     ///< No lane needs more than its first tap.
    Floats weight;
    TexelPair x;
    TexelPair y;
    Ints z;
    Taps taps;
    Ints words[4];
  };

  struct LevelRange {
    uint32_t finest = 0;
    uint32_t coarsest = 0;
  };

  static bool isLinear(frame::Filter filter) { return filter == frame::Filter::Linear; }
  std::span<Request> requests() { return {queue_, queued_}; }

  HWY_INLINE void fill(Word* result, Word value) {
    for (const Request& request : requests()) storeWords(ints(value), result + request.run.first);
  }

  /// Which of two NaNs an operation passes on is up to the compiler.
  HWY_INLINE void settleNans(const Channel& channel) {
    const Field::Kind kind = channel.field.kind;
    if (kind != Field::Kind::Float && kind != Field::Kind::SmallFloat) return;
    for (const Request& request : requests()) {
      const Floats value = loadFloats(channel.result + request.run.first);
      storeWords(IfThenElse(IsNaN(value), floats(NAN), value), channel.result + request.run.first);
    }
  }

  HWY_NOINLINE LevelRange chooseLevels() {
    const frame::Sampler sampler = sampler_;
    const CoverageFinder finder(texture_, operands_);
    for (Request& request : requests()) finder.find(request.run.first, request.coverage);

    const auto last = static_cast<float>(texture_.levels.size() - 1);
    Floats finest = floats(last);
    Floats coarsest = Zero(kF);
    for (Request& request : requests()) {
      Floats level = limit(request.coverage.level, sampler.minLevel, sampler.maxLevel);
      level = Floor(Add(Mul(level, floats(kFilterSteps)), floats(0.5F)));
      level = Mul(level, floats(1 / kFilterSteps));
      if (sampler.magFilter != sampler.minFilter) {
        request.isLinear = isLinear(sampler.magFilter) ? Le(level, Zero(kF)) : Gt(level, Zero(kF));
      }
      if (!isLinear(sampler.mipFilter)) level = Ceil(Sub(level, floats(0.5F)));
      request.level = Clamp(level, Zero(kF), floats(last));
      const FloatMask isNeeded = Gt(request.share, Zero(kF));
      finest = Min(finest, IfThenElse(isNeeded, request.level, floats(last)));
      coarsest = Max(coarsest, IfThenElseZero(isNeeded, request.level));
    }
    return {static_cast<uint32_t>(GetLane(MinOfLanes(kF, finest))),
            static_cast<uint32_t>(GetLane(Ceil(MaxOfLanes(kF, coarsest))))};
  }

  /// False once no lane has that many.
  HWY_NOINLINE bool moveToProbe(uint32_t probe) {
    bool isTaken = false;
    for (Request& request : requests()) {
      if (probe == 0) request.centre = request.place.at;
      const Floats probes = request.coverage.probes;
      const FloatMask takes = And(maskOf(request.run.needed), Lt(floats(probe), probes));
      isTaken = isTaken || !AllFalse(kF, takes);
      request.share = IfThenElseZero(takes, Div(floats(1), probes));
      const Floats times = Sub(Div(floats(probe + 0.5F), probes), floats(0.5F));
      const Coordinates& from = request.centre;
      const Coordinates& by = request.coverage.length;
      Coordinates& to = request.place.at;
      to = {Add(from.u, Mul(by.u, times)), Add(from.v, Mul(by.v, times)),
            Add(from.w, Mul(by.w, times))};
      if (isCube_) to = {limit(to.u, 0, 1), limit(to.v, 0, 1), to.w};
    }
    return isTaken;
  }

  HWY_NOINLINE void addLevel(uint32_t index) {
    const Surface level = texture_.levels[index];
    const std::span<Term> terms{terms_, weigh(index)};
    const Axis across = axisOf(0, level.size.width);
    const Axis down = axisOf(1, level.size.height);
    for (Term& term : terms) {
      term.x = across.pairAt<false>(term.request->place.at.u, term.request->isLinear);
      term.y = down.pairAt<false>(term.request->place.at.v, term.request->isLinear);
    }
    const TapFinder finder(level, across, down, linesOf(index));
    if (isCube_) {
      findOnCube(terms, finder, level.size.width);
    } else {
      for (Term& term : terms) finder.inSlice(term.x, term.y, term.z, term.marked, term.taps);
    }
    for (Term& term : terms) {
      term.isPoint = AllTrue(kF, Eq(Add(term.x.weight, term.y.weight), Zero(kF)));
    }

    uint32_t fetched = UINT32_MAX;
    for (const Channel& channel : channels()) {
      const Field& field = channel.field;
      if (field.word != fetched) fetch(terms, level, fetched = field.word);
      if (field.kind == Field::Kind::Unorm && field.bits == 8 && !isCube_) {
        filterBytes(terms, channel);
      } else {
        filter(terms, channel);
      }
    }
  }

  /// Begins a term for each vector that needs the level, or one for each of its two slices.
  HWY_INLINE size_t weigh(uint32_t index) {
    const Floats here = floats(index);
    Term* next = terms_;
    for (const Request& request : requests()) {
      const Floats closeness = Max(Sub(floats(1), Abs(Sub(request.level, here))), Zero(kF));
      next->weight = Mul(closeness, request.share);
      const uint32_t weighted = bitsOf(Gt(next->weight, Zero(kF)));
      if (weighted == 0) continue;
      next->request = &request;
      next->marked = request.run.active & weighted;
      next->z = request.place.layer;
      if (isVolume_) splitBetweenSlices(next++, texture_.levels[index].size.depth);
      ++next;
    }
    return next - terms_;
  }

  HWY_NOINLINE void splitBetweenSlices(Term* pair, uint32_t slices) const {
    const Axis deep = axisOf(2, slices);
    const Request& request = *pair[0].request;
    const TexelPair z = deep.wrapped(deep.pairAt<false>(request.place.at.w, request.isLinear));
    pair[1].request = &request;
    pair[1].marked = pair[0].marked;
    pair[1].z = z.second;
    pair[1].weight = Mul(pair[0].weight, z.weight);
    pair[0].z = z.first;
    pair[0].weight = Mul(pair[0].weight, Sub(floats(1), z.weight));
  }

  static HWY_NOINLINE void findOnCube(std::span<Term> terms, const TapFinder& finder,
                                      uint32_t side) {
    for (Term& term : terms) {
      // The nearest texel to a face's far edge is on that face.
      const Ints most =
          IfThenElse(RebindMask(kI, term.request->isLinear), ints(side), ints(side - 1));
      for (TexelPair* pair : {&term.x, &term.y}) {
        *pair = {Min(pair->first, most), Min(pair->second, most), pair->weight};
      }
      finder.onCube(term.x, term.y, term.request->place, term.marked, term.taps);
    }
  }

  HWY_NOINLINE void fetch(std::span<Term> terms, Surface level, uint32_t word) const {
    const uint32_t bytes = texture_.layout.bytes;
    for (Term& term : terms) {
      term.words[0] = fetchWord(level, bytes, term.taps.index[0], word);
      if (term.isPoint) continue;
      term.words[1] = fetchWord(level, bytes, term.taps.index[1], word);
      term.words[2] = fetchWord(level, bytes, term.taps.index[2], word);
      term.words[3] = fetchWord(level, bytes, term.taps.index[3], word);
    }
  }

  static HWY_INLINE void add(const Term& term, Floats value, bool isOnly, Word* result) {
    result += term.request->run.first;
    if (!isOnly) {
      // A term of weight 1 is the only one of its lane, and may be an integer.
      const Floats sum = loadFloats(result);
      const Floats more = Add(sum, Mul(value, term.weight));
      value = IfThenElse(Eq(term.weight, floats(1)), value,
                         IfThenElse(Gt(term.weight, Zero(kF)), more, sum));
    }
    storeWords(value, result);
  }

  /// Exact up to the division, since a byte and two weights have 24 bits between them.
  HWY_NOINLINE void filterBytes(std::span<const Term> terms, Channel channel) const {
    const Field field{.shift = channel.field.shift, .bits = 8};
    const bool isOnly = isOneTerm_;
    for (const Term& term : terms) {
      Floats value = ConvertTo(kF, unsignedField(field, term.words[0]));
      if (!term.isPoint) {
        const Floats topRight = ConvertTo(kF, unsignedField(field, term.words[1]));
        const Floats bottomLeft = ConvertTo(kF, unsignedField(field, term.words[2]));
        const Floats bottomRight = ConvertTo(kF, unsignedField(field, term.words[3]));
        const Floats top = Add(value, Mul(Sub(topRight, value), term.x.weight));
        const Floats bottom = Add(bottomLeft, Mul(Sub(bottomRight, bottomLeft), term.x.weight));
        value = Add(top, Mul(Sub(bottom, top), term.y.weight));
      }
      add(term, Div(value, floats(255)), isOnly, channel.result);
    }
  }

  HWY_NOINLINE void filter(std::span<const Term> terms, Channel channel) const {
    for (const Term& term : terms) {
      Floats values[4];
      uint32_t tap = 0;
      do {
        values[tap] = valueOf(channel.field, term.words[tap], term.request->run.first);
      } while (!term.isPoint && ++tap < 4);
      if (!term.isPoint) {
        if (isCube_) fillCorner(term.taps.missing, values);
        values[0] = carefulLerp(carefulLerp(values[0], values[1], term.x.weight),
                                carefulLerp(values[2], values[3], term.x.weight), term.y.weight);
      }
      add(term, values[0], isOneTerm_, channel.result);
    }
  }

  /// Three faces meet at a cube's corner, and the fourth tap is the mean of theirs.
  static HWY_INLINE void fillCorner(Ints missing, Floats (&values)[4]) {
    if (AllTrue(kI, Eq(missing, Zero(kI)))) return;
    for (uint32_t i = 0; i < 4; ++i) {
      const Floats mean = Div(Add(Add(values[i ^ 1], values[i ^ 2]), values[i ^ 3]), floats(3));
      values[i] = IfThenElse(RebindMask(kF, Eq(missing, ints(1 << i))), mean, values[i]);
    }
  }

  const frame::Sampler& sampler_;
  bool isVolume_;
  bool hasProbes_;
  bool isOneTerm_ = false;
  uint32_t queued_ = 0;
  Request queue_[kQueueLength];
  Term terms_[2 * kQueueLength];
};

}  // namespace matiz::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
