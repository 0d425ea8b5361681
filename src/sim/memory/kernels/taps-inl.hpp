// From a place in one mip level to the texels round it and their cache lines. Whatever the bits of
// a coordinate, they are texels of that level. Highway includes this once for each instruction set.

#if defined(MATIZ_SIM_MEMORY_TAPS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MATIZ_SIM_MEMORY_TAPS_INL
#undef MATIZ_SIM_MEMORY_TAPS_INL
#else
#define MATIZ_SIM_MEMORY_TAPS_INL
#endif

#include <array>
#include <bit>
#include <cstdint>

#include <hwy/highway.h>

#include "sim/memory/kernels/codec-inl.hpp"
#include "sim/memory/kernels/cube.hpp"
#include "sim/memory/kernels/place-inl.hpp"
#include "sim/memory/kernels/sampling.hpp"

HWY_BEFORE_NAMESPACE();
namespace matiz::sim::HWY_NAMESPACE {

/// A vector's lanes, where scalar code can reach them.
struct Spilled {
  HWY_INLINE explicit Spilled(Ints vector) { Store(vector, kI, lanes); }
  HWY_INLINE Ints vector() const { return Load(kI, lanes); }
  int32_t& operator[](uint32_t lane) { return lanes[lane]; }

  HWY_ALIGN int32_t lanes[kWidth];
};

template <class Mask>
HWY_INLINE uint32_t bitsOf(Mask mask) {
  std::array<uint8_t, 8> bytes{};
  StoreMaskBits(kI, RebindMask(kI, mask), bytes.data());
  return bytes[0] | (bytes[1] << 8);
}

/// The two texels to filter along one axis.
struct TexelPair {
  Ints first;
  Ints second;
  Floats weight;  ///< Of the second.
};

HWY_INLINE Ints floorModulo(Ints at, uint32_t period) {
  const Ints turns = floorToInt(Div(Add(ConvertTo(kF, at), floats(0.5F)), floats(period)));
  return Clamp(Sub(at, Mul(turns, ints(period))), Zero(kI), ints(period - 1));
}

/// One axis of one level.
class Axis {
 public:
  HWY_INLINE Axis(uint32_t size, frame::Wrap wrap, int32_t offset)
      : steps_(floats(size * kFilterSteps)),
        offset_(ints(offset)),
        last_(ints(size - 1)),
        size_(size),
        wrap_(wrap),
        repeatsByMask_(wrap == frame::Wrap::Repeat && std::has_single_bit(size)) {}

  /// Not yet wrapped. Unless it `KeepsBoth`, a second texel of no weight is the first again.
  template <bool KeepsBoth>
  HWY_INLINE TexelPair pairAt(Floats at, FloatMask isLinear) const {
    if (wrap_ == frame::Wrap::Repeat) {
      at = Sub(at, Floor(at));
    } else if (wrap_ == frame::Wrap::Mirror) {
      at = Sub(at, Mul(Floor(Mul(at, floats(0.5F))), floats(2)));
    }
    // Texel centres are at a half, and the further half step rounds.
    const Floats toCentre = IfThenElseZero(isLinear, floats(0.5F - (kFilterSteps / 2)));
    const Ints fixed = floorToInt(limit(Add(Mul(at, steps_), toCentre), -0x1p30F, 0x1p30F));
    const Ints first = Add(hn::ShiftRight<kFilterBits>(fixed), offset_);
    const Ints fraction =
        IfThenElseZero(RebindMask(kI, isLinear), And(fixed, ints((1 << kFilterBits) - 1)));
    return {first, Add(first, KeepsBoth ? ints(1) : Min(fraction, ints(1))),
            Mul(ConvertTo(kF, fraction), floats(1 / kFilterSteps))};
  }

  HWY_INLINE TexelPair wrapped(const TexelPair& pair) const {
    if (repeatsByMask_) return {And(pair.first, last_), And(pair.second, last_), pair.weight};
    if (wrap_ == frame::Wrap::Clamp) {
      return {Clamp(pair.first, Zero(kI), last_), Clamp(pair.second, Zero(kI), last_), pair.weight};
    }
    return {folded(pair.first), folded(pair.second), pair.weight};
  }

  /// A mirrored pair may run backwards.
  HWY_INLINE TexelPair ascending(const TexelPair& pair) const {
    if (wrap_ != frame::Wrap::Mirror) return pair;
    return {Min(pair.first, pair.second), Max(pair.first, pair.second), pair.weight};
  }

 private:
  HWY_INLINE Ints folded(Ints at) const {
    if (wrap_ == frame::Wrap::Repeat) return floorModulo(at, size_);
    const Ints twice = floorModulo(at, 2 * size_);
    return Min(twice, Sub(ints((2 * size_) - 1), twice));
  }

  Floats steps_;
  Ints offset_;
  Ints last_;
  uint32_t size_;
  frame::Wrap wrap_;
  bool repeatsByMask_;
};

HWY_INLINE Ints texelIndex(const Surface& level, Ints x, Ints y, Ints z) {
  return Add(Mul(Add(Mul(z, ints(level.size.height)), y), ints(level.size.width)), x);
}

/// One 32-bit word of each lane's texel.
HWY_INLINE Ints fetchWord(const Surface& level, uint32_t bytes, Ints index, uint32_t word) {
  const auto* words = reinterpret_cast<const int32_t*>(level.bytes);
  if (bytes == 4) return GatherIndex(kI, words, index);
  if (bytes > 4) return GatherIndex(kI, words + word, ShiftLeftSame(index, bytes == 8 ? 1 : 2));
  // A gather of narrower texels would read past the last one.
  Spilled lanes(index);
  for (int32_t& lane : lanes.lanes) {
    const auto* at = reinterpret_cast<const uint8_t*>(level.bytes) + (lane * size_t{bytes});
    lane = bytes == 1 ? at[0] : at[0] | (at[1] << 8);
  }
  return lanes.vector();
}

/// Marks the line of one texel for each of `lanes`.
HWY_INLINE void markTexels(LineSet& lines, Ints x, Ints y, Ints z, uint32_t lanes) {
  const Ints row = Add(Mul(z, ints(lines.high)), ShiftRightSame(y, lines.shiftY));
  const Ints line = Add(Mul(row, ints(lines.wide)), ShiftRightSame(x, lines.shiftX));
  const Ints stamps = GatherIndex(kI, reinterpret_cast<const int32_t*>(lines.stamps.get()), line);
  lanes &= bitsOf(Lt(stamps, ints(lines.stamp)));
  if (lanes == 0) return;
  Spilled each(line);
  for (; lanes != 0; lanes &= lanes - 1) lines.mark(each[std::countr_zero(lanes)]);
}

/// The same for all four texels. The second of a pair is the first or follows it, wrapping round.
HWY_INLINE void markFootprints(LineSet& lines, const TexelPair& x, const TexelPair& y, Ints z,
                               uint32_t lanes) {
  const Ints left = ShiftRightSame(x.first, lines.shiftX);
  const Ints across = Sub(ShiftRightSame(x.second, lines.shiftX), left);
  const Ints top = ShiftRightSame(y.first, lines.shiftY);
  const Ints down = Sub(ShiftRightSame(y.second, lines.shiftY), top);
  const Ints line = Add(Mul(Add(Mul(z, ints(lines.high)), top), ints(lines.wide)), left);
  const Ints flat = IfThenElse(Eq(across, Zero(kI)), ints(1), ints(2));
  const Ints shape = IfThenElse(Eq(down, Zero(kI)), flat, hn::ShiftLeft<2>(flat));
  const Ints stamps = GatherIndex(kI, reinterpret_cast<const int32_t*>(lines.stamps.get()), line);
  lanes &= bitsOf(Or(Lt(stamps, ints(lines.stamp)), Eq(And(stamps, shape), Zero(kI))));
  if (HWY_LIKELY(lanes == 0)) return;

  Spilled first(line);
  Spilled toRight(across);
  Spilled toBelow(Mul(down, ints(lines.wide)));
  Spilled shapes(shape);
  for (; lanes != 0; lanes &= lanes - 1) {
    const uint32_t i = std::countr_zero(lanes);
    lines.mark(first[i]);
    uint32_t& stamp = lines.stamps[first[i]];
    if ((stamp & shapes[i]) != 0) continue;
    stamp |= shapes[i];
    lines.mark(first[i] + toRight[i]);
    lines.mark(first[i] + toBelow[i]);
    lines.mark(first[i] + toBelow[i] + toRight[i]);
  }
}

/// The four texels of a bilinear footprint: top left, top right, bottom left, bottom right.
struct Taps {
  Ints index[4];
  /// On a cube, one bit for each tap that is off a corner, where no texel is.
  Ints missing;
};

/// Finds taps in one level. Unless `lines` is null, it marks them for the given lanes.
class TapFinder {
 public:
  HWY_INLINE TapFinder(const Surface& level, const Axis& across, const Axis& down, LineSet* lines)
      : across_(across),
        down_(down),
        width_(ints(level.size.width)),
        height_(ints(level.size.height)),
        level_(level),
        lines_(lines) {}

  HWY_INLINE void inSlice(TexelPair x, TexelPair y, Ints z, uint32_t lanes, Taps& taps) const {
    x = across_.wrapped(x);
    y = down_.wrapped(y);
    const Ints slice = Mul(z, height_);
    const Ints top = Mul(Add(slice, y.first), width_);
    const Ints bottom = Mul(Add(slice, y.second), width_);
    taps.index[0] = Add(top, x.first);
    taps.index[1] = Add(top, x.second);
    taps.index[2] = Add(bottom, x.first);
    taps.index[3] = Add(bottom, x.second);
    if (lines_ != nullptr) {
      markFootprints(*lines_, across_.ascending(x), down_.ascending(y), z, lanes);
    }
  }

  HWY_NOINLINE void onCube(const TexelPair& x, const TexelPair& y, const SamplePlace& place,
                           uint32_t lanes, Taps& taps) const {
    taps.missing = Zero(kI);
    const IntMask isOffX = Or(isOffFace(x.first), isOffFace(x.second));
    const IntMask isOffY = Or(isOffFace(y.first), isOffFace(y.second));
    if (AllFalse(kI, Or(isOffX, isOffY))) {
      return inSlice(x, y, Add(place.layer, place.face), lanes, taps);
    }
    for (uint32_t tap = 0; tap < 4; ++tap) {
      const Ints column = Clamp(tap % 2 == 0 ? x.first : x.second, Set(kI, -1), width_);
      const Ints row = Clamp(tap < 2 ? y.first : y.second, Set(kI, -1), width_);
      const IntMask isMissing = And(isOffFace(column), isOffFace(row));
      taps.missing = Or(taps.missing, IfThenElseZero(isMissing, ints(1 << tap)));
      Spilled faces(place.face);
      Spilled xs(column);
      Spilled ys(row);
      for (uint32_t off = bitsOf(Or(isOffFace(column), isOffFace(row))); off != 0; off &= off - 1) {
        const uint32_t i = std::countr_zero(off);
        const CubeTexel texel = crossSeam({faces[i], xs[i], ys[i]}, GetLane(width_));
        faces[i] = texel.face;
        xs[i] = texel.x;
        ys[i] = texel.y;
      }
      const Ints z = Add(place.layer, faces.vector());
      taps.index[tap] = texelIndex(level_, xs.vector(), ys.vector(), z);
      if (lines_ != nullptr) markTexels(*lines_, xs.vector(), ys.vector(), z, lanes);
    }
  }

 private:
  HWY_INLINE IntMask isOffFace(Ints at) const {
    return Or(Lt(at, Zero(kI)), Gt(at, Sub(width_, ints(1))));
  }

  Axis across_;
  Axis down_;
  Ints width_;
  Ints height_;
  const Surface& level_;
  LineSet* lines_;
};

}  // namespace matiz::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
