// The loop over a program's steps, with all that works on masks.

#include <algorithm>
#include <bit>
#include <utility>

#include "sim/shader/kernels/machine.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/shader/kernels/run.cpp"
#include <hwy/foreach_target.h>
// It must come after that.
#include "sim/shader/kernels/maths-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace matiz::sim::HWY_NAMESPACE {
namespace {

template <Predicate kPredicate>
HWY_INLINE auto holds(Uints first, Uints second) {
  using enum Predicate;
  [[maybe_unused]] const Floats x = hn::BitCast(kFloats, first);
  [[maybe_unused]] const Floats y = hn::BitCast(kFloats, second);
  const auto ofFloats = [](auto mask) HWY_ATTR { return hn::RebindMask(kUints, mask); };
  // clang-format off
  if constexpr (kPredicate == True) return hn::MaskFromVec(first);
  if constexpr (kPredicate == Negative) return ofFloats(hn::Lt(x, all(0)));
  if constexpr (kPredicate == NotPositive) return ofFloats(hn::Le(x, all(0)));
  if constexpr (kPredicate == BelowOne) return ofFloats(hn::Lt(x, all(1)));
  if constexpr (kPredicate == BeyondOne) return ofFloats(hn::Gt(hn::Abs(x), all(1)));
  if constexpr (kPredicate == NotWithinOne) return ofFloats(hn::Ge(hn::Abs(x), all(1)));
  if constexpr (kPredicate == Zero) return ofFloats(hn::Eq(x, all(0)));
  if constexpr (kPredicate == IntZero) return hn::Eq(first, hn::Zero(kUints));
  if constexpr (kPredicate == Equal) return ofFloats(hn::Eq(x, y));
  if constexpr (kPredicate == InvalidPower) {
    return ofFloats(hn::Or(hn::Lt(x, all(0)), hn::And(hn::Eq(x, all(0)), hn::Le(y, all(0)))));
  }
  if constexpr (kPredicate == OutOfRange) return hn::Not(hn::Lt(first, second));
  if constexpr (kPredicate == NotFinite) return ofFloats(hn::Not(hn::Lt(hn::Abs(x), all(kInfinity))));
  // clang-format on
}

/// One bit for each of `kLanes` lanes from `first`.
template <Predicate kPredicate, uint32_t kLanes>
HWY_INLINE uint64_t testLanes(const Step& step, uint32_t first) {
  uint64_t bits = 0;
#pragma GCC unroll 8
  for (uint32_t i = 0; i < kLanes; i += kVectorLanes) {
    const auto operand = [&](size_t k) HWY_ATTR {
      return hn::Load(kUints, step.operands[k] + ((first + i) & step.spread[k]));
    };
    std::array<uint8_t, 8> bytes{};
    hn::StoreMaskBits(kUints, holds<kPredicate>(operand(0), operand(1)), bytes.data());
    bits |= uint64_t{bytes[0] | (kVectorLanes > 8 ? bytes[1] << 8U : 0U)} << i;
  }
  return bits;
}

/// Spreads each bit over the whole run of lanes that it lies in.
class Runs {
 public:
  /// A power of two up to 128.
  explicit Runs(uint32_t lanes)
      : lanes_(std::min(lanes, 64U)),
        spansWords_(lanes > 64),
        top_((lanes_ == 64 ? 1 : UINT64_MAX / ((uint64_t{1} << lanes_) - 1)) << (lanes_ - 1)) {}

  uint64_t fill(const uint64_t* words, uint32_t i) const {
    const uint64_t bits = spansWords_ ? words[i] | words[i ^ 1] : words[i];
    const uint64_t tops = (((bits & ~top_) + ~top_) | bits) & top_;
    return (tops - (tops >> (lanes_ - 1))) | tops;
  }

 private:
  uint32_t lanes_;
  bool spansWords_;
  uint64_t top_;
};

/// `kWords` is that of the machine's masks, or 0 if it is not the usual one.
template <uint32_t kWords>
class Runner {
 public:
  Runner(Machine& machine, const SlowPaths& slow)
      : machine_(machine),
        slow_(slow),
        active_(machine.active.words.data()),
        running_(machine.batch->running.words.data()),
        real_(machine.batch->real.words.data()),
        waves_(machine.shape.waveLanes),
        waveShift_(std::countr_zero(machine.shape.waveLanes)),
        alive_(machine.batch->running) {}

  const Step* run() {
    machine_.active = alive_;
    takeCensus();
    for (const Step* step = machine_.body.data();; ++step) {
      for (const GroupSet groups = machine_.groups; step->kernel != nullptr; ++step) {
        step->kernel(*step, step->isWide ? groups : 1);
      }
      if (!isFlow(step->opcode)) {
        runUnderMask(*step);
        continue;
      }
      FlowState* flow = &machine_.flows[step->detail];
      if (step->opcode == Opcode::Repeat) {
        ++machine_.branches[flow->branch].rounds;
        if (steps_ > machine_.stepLimit) return step;
        flow = &machine_.flows[flow->target];
      } else {
        for (; step->opcode != Opcode::End; step = &machine_.body[flow->position]) {
          moveLanes(*step, *flow);
          if (machine_.groups != 0) break;
          flow = &machine_.flows[flow->target];
        }
        if (step->opcode == Opcode::End) return nullptr;
      }
      step = &machine_.body[flow->position];
      count(*flow);
    }
  }

 private:
  using Bits = std::array<uint64_t, kWords != 0 ? kWords : kMostLanes / 64>;

  uint32_t words() const { return kWords != 0 ? kWords : machine_.maskWords; }

  /// Often the same lanes come straight back, as after an `if` that none of them took.
  void takeCensus() {
    uint64_t any = 0;
    uint64_t changed = 0;
    for (uint32_t i = 0; i < words(); ++i) {
      any |= active_[i];
      changed |= active_[i] ^ counted_[i];
    }
    if (any != 0 && changed != 0) countActive();
    machine_.groups = any != 0 ? countedGroups_ : 0;
  }

  void countActive() {
    std::copy_n(active_, words(), counted_.begin());
    GroupSet groups = 0;
    uint64_t lanes = 0;
    uint64_t waveLanes = 0;
    uint64_t present = 0;
    for (uint32_t i = 0; i < words(); ++i) {
      // The product gathers one bit of each of the four groups at the top of the word.
      constexpr uint64_t kGroupTops = 0x8000'8000'8000'8000;
      const uint64_t tops = (((active_[i] & ~kGroupTops) + ~kGroupTops) | active_[i]) & kGroupTops;
      groups |= (tops * 0x0000'2000'4000'8001 >> 60) << (4 * i);
      const uint64_t inWaves = waves_.fill(active_, i);
      lanes += std::popcount(active_[i]);
      waveLanes += std::popcount(inWaves);
      present += std::popcount(inWaves & running_[i]);
    }
    countedGroups_ = groups;
    census_ = {lanes, waveLanes >> waveShift_, present - lanes};
  }

  void count(FlowState& flow) {
    steps_ += flow.steps;
    flow.total.lanes += census_.lanes;
    flow.total.waves += census_.waves;
    flow.total.maskedLanes += census_.maskedLanes;
    machine_.counts.operations += flow.cost.operations * census_.lanes;
    machine_.counts.flops += flow.cost.flops * census_.lanes;
    if (!machine_.waveCosts.empty() && flow.cost.operations != 0)
      addWaveCosts(flow.cost.operations);
  }

  HWY_NOINLINE void addWaveCosts(uint64_t operations) {
    const uint32_t width = std::min(machine_.shape.waveLanes, 64U);
    const uint64_t ones = UINT64_MAX >> (64 - width);
    for (uint32_t lane = 0; lane < machine_.shape.lanes; lane += width) {
      const uint32_t i = lane / 64;
      if ((waves_.fill(active_, i) >> (lane % 64) & 1) == 0) continue;
      WaveCost& cost = machine_.waveCosts[lane >> waveShift_];
      if (lane % machine_.shape.waveLanes == 0) cost.operations += operations;
      const uint64_t masked = (running_[i] & ~active_[i]) >> (lane % 64) & ones;
      cost.lostOperations += operations * std::popcount(masked);
    }
  }

  /// The active lanes for which the predicate holds.
  template <Predicate kPredicate>
  HWY_INLINE Bits test(const Step& step) const {
    Bits bits{};
    if ((step.spread[0] | step.spread[1]) == 0) {
      const uint64_t all = 0 - (testLanes<kPredicate, kVectorLanes>(step, 0) & 1);
      for (uint32_t i = 0; i < words(); ++i) bits[i] = active_[i] & all;
      return bits;
    }
    for (uint32_t i = 0; i < words(); ++i) {
      if (active_[i] != 0) bits[i] = active_[i] & testLanes<kPredicate, 64>(step, i * 64);
    }
    return bits;
  }

  Bits test(const Step& step, Predicate predicate) const {
    using enum Predicate;
    switch (predicate) {
      case True: return test<True>(step);
      case Negative: return test<Negative>(step);
      case NotPositive: return test<NotPositive>(step);
      case BelowOne: return test<BelowOne>(step);
      case BeyondOne: return test<BeyondOne>(step);
      case NotWithinOne: return test<NotWithinOne>(step);
      case Zero: return test<Zero>(step);
      case IntZero: return test<IntZero>(step);
      case Equal: return test<Equal>(step);
      case InvalidPower: return test<InvalidPower>(step);
      case OutOfRange: return test<OutOfRange>(step);
      case NotFinite: return test<NotFinite>(step);
    }
    return {};
  }

  void runUnderMask(const Step& step) {
    switch (step.opcode) {
      case Opcode::Assign: return assign(step);
      case Opcode::Check:
        return report(step, test(step, machine_.code.checks[step.detail].predicate));
      case Opcode::CheckQuads: return report(step, brokenQuads());
      case Opcode::Watch: {
        const Bits bad = test(step, Predicate::NotFinite);
        for (uint32_t i = 0; i < words(); ++i) machine_.nonFinite.words[i] |= bad[i] & real_[i];
        return;
      }
      default: return slow_.access(machine_, step);
    }
  }

  void assign(const Step& step) const {
    if (census_.lanes == uint64_t{kGroupLanes} * std::popcount(machine_.groups)) {
      return copy_(step, machine_.groups);
    }
    alignas(64) static constexpr std::array<Word, kGroupLanes> kLaneBits{
        0x1,   0x2,   0x4,   0x8,   0x10,   0x20,   0x40,   0x80,
        0x100, 0x200, 0x400, 0x800, 0x1000, 0x2000, 0x4000, 0x8000};
    Word* const home = step.result;
    const Word* const value = step.operands[0];
    const uint32_t spread = step.spread[0];
    const LaneMask& mask = machine_.active;
    for (GroupSet groups = machine_.groups; groups != 0; groups &= groups - 1) {
      const uint32_t group = std::countr_zero(groups);
      const Uints bits = hn::Set(kUints, mask.group(group));
      Word* const to = home + (size_t{group} * kGroupLanes);
      const Word* const from = value + ((group * kGroupLanes) & spread);
#pragma GCC unroll 2
      for (size_t i = 0; i < kGroupLanes; i += kVectorLanes) {
        const auto isActive = hn::TestBit(bits, hn::Load(kUints, &kLaneBits[i]));
        hn::Store(hn::IfThenElse(isActive, hn::Load(kUints, from + i), hn::Load(kUints, to + i)),
                  kUints, to + i);
      }
    }
  }

  Bits brokenQuads() const {
    Bits bits{};
    for (uint32_t i = 0; i < words(); ++i) bits[i] = ~active_[i];
    for (uint32_t i = 0; i < words(); ++i) bits[i] = quads_.fill(bits.data(), i) & active_[i];
    return bits;
  }

  void report(const Step& step, const Bits& bad) {
    uint64_t any = 0;
    for (uint32_t i = 0; i < words(); ++i) any |= bad[i] & real_[i];
    if (any == 0) return;
    LaneMask lanes;
    std::copy_n(bad.begin(), words(), lanes.words.begin());
    slow_.noteHazard(machine_, step, step.detail, lanes);
  }

  void moveLanes(const Step& step, const FlowState& flow) {
    uint64_t* const slot = machine_.slots[flow.slot].words.data();
    switch (step.opcode) {
      case Opcode::Branch: return branch(step, flow, slot);
      case Opcode::Admit: return admit(step, machine_.branches[flow.branch], slot);
      case Opcode::Open: return open(machine_.branches[flow.branch]);
      case Opcode::Close: close(machine_.branches[flow.branch]); return rejoin(slot);
      case Opcode::Rejoin: return rejoin(slot);
      case Opcode::Otherwise:
        for (uint32_t i = 0; i < words(); ++i)
          active_[i] = std::exchange(slot[i], active_[i]) & alive_.words[i];
        return takeCensus();
      case Opcode::Park:
        for (uint32_t i = 0; i < words(); ++i) slot[i] |= std::exchange(active_[i], 0);
        machine_.groups = 0;
        return;
      case Opcode::Discard: return discard();
      default: return;
    }
  }

  /// Sends the lanes whose condition is false to the slot, and gives them.
  HWY_INLINE Bits split(const Step& step, uint64_t* slot, bool& anyLeft) {
    const Bits taken = test<Predicate::True>(step);
    Bits left{};
    uint64_t any = 0;
    for (uint32_t i = 0; i < words(); ++i) {
      left[i] = active_[i] & ~taken[i];
      any |= left[i];
      slot[i] |= left[i];
      active_[i] = taken[i];
    }
    anyLeft = any != 0;
    if (anyLeft) takeCensus();
    return left;
  }

  void branch(const Step& step, const FlowState& flow, uint64_t* slot) {
    bool anyLeft = false;
    const Bits left = split(step, slot, anyLeft);
    if (flow.branch == Flow::kUncounted || machine_.groups == 0) return;
    BranchState& state = machine_.branches[flow.branch];
    state.takenLanes += census_.lanes;
    if (!anyLeft) return;
    uint64_t lanes = 0;
    for (uint32_t i = 0; i < words(); ++i) {
      lanes += std::popcount(waves_.fill(active_, i) & waves_.fill(left.data(), i));
    }
    state.divergentWaves += lanes >> waveShift_;
  }

  void open(BranchState& state) const {
    state.rounds = 0;
    std::copy_n(active_, words(), state.entered.words.begin());
    std::fill_n(state.leftBehind.words.begin(), words(), 0);
  }

  void admit(const Step& step, BranchState& state, uint64_t* slot) {
    bool anyLeft = false;
    split(step, slot, anyLeft);
    if (machine_.groups == 0) return;
    state.takenLanes += census_.lanes;
    if (census_.maskedLanes == 0) return;
    for (uint32_t i = 0; i < words(); ++i) {
      state.leftBehind.words[i] |= waves_.fill(active_, i) & state.entered.words[i] & ~active_[i];
    }
  }

  void close(BranchState& state) const {
    uint64_t lanes = 0;
    for (uint32_t i = 0; i < words(); ++i) {
      lanes += std::popcount(waves_.fill(state.leftBehind.words.data(), i));
    }
    state.divergentWaves += lanes >> waveShift_;
    state.rounds = 0;
  }

  void rejoin(uint64_t* slot) {
    uint64_t any = 0;
    for (uint32_t i = 0; i < words(); ++i) {
      const uint64_t back = std::exchange(slot[i], 0) & alive_.words[i];
      active_[i] |= back;
      any |= back;
    }
    if (any != 0) takeCensus();
  }

  /// Where derivatives are taken, a lane goes on as a helper while its quad has a real one.
  void discard() {
    for (uint32_t i = 0; i < words(); ++i) {
      real_[i] &= ~active_[i];
      alive_.words[i] &= quads_.fill(real_, i);
      if (!machine_.code.usesQuads) alive_.words[i] &= ~active_[i];
      active_[i] &= alive_.words[i];
    }
    takeCensus();
  }

  Machine& machine_;
  const SlowPaths& slow_;
  uint64_t* const active_;
  const uint64_t* const running_;
  uint64_t* const real_;
  const Kernel copy_ = kernelFor(Opcode::Copy);
  const Runs waves_;
  const Runs quads_{kQuadLanes};
  const uint32_t waveShift_;
  LaneMask alive_;
  // Of the last active mask that was not empty.
  Bits counted_{};
  GroupSet countedGroups_ = 0;
  Census census_;
  uint64_t steps_ = 0;
};

}  // namespace

const Step* runBodyOnTarget(Machine& machine, const SlowPaths& slow) {
  constexpr uint32_t kUsualWords = BatchShape{}.lanes / 64;
  return machine.maskWords == kUsualWords ? Runner<kUsualWords>(machine, slow).run()
                                          : Runner<0>(machine, slow).run();
}

}  // namespace matiz::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace matiz::sim {

HWY_EXPORT(runBodyOnTarget);

const Step* runBody(Machine& machine, const SlowPaths& slow) {
  return HWY_DYNAMIC_DISPATCH(runBodyOnTarget)(machine, slow);
}

}  // namespace matiz::sim
#endif
