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
  if ((period & (period - 1)) == 0) return And(at, ints(period - 1));
  const Ints turns = floorToInt(Div(Add(ConvertTo(kF, at), floats(0.5F)), floats(period)));
  return Clamp(Sub(at, Mul(turns, ints(period))), Zero(kI), ints(period - 1));
}

HWY_INLINE Ints wrapped(Ints at, uint32_t size, frame::Wrap wrap) {
  if (wrap == frame::Wrap::Clamp) return Clamp(at, Zero(kI), ints(size - 1));
  if (wrap == frame::Wrap::Repeat) return floorModulo(at, size);
  const Ints twice = floorModulo(at, 2 * size);
  return Min(twice, Sub(ints((2 * size) - 1), twice));
}

/// Not yet wrapped. Unless it `KeepsBoth`, a second texel of no weight is the first again.
template <bool KeepsBoth>
HWY_INLINE TexelPair pairAt(Floats at, uint32_t size, frame::Wrap wrap, int32_t offset,
                            FloatMask isLinear) {
  if (wrap == frame::Wrap::Repeat) {
    at = Sub(at, Floor(at));
  } else if (wrap == frame::Wrap::Mirror) {
    at = Sub(at, Mul(Floor(Mul(at, floats(0.5F))), floats(2)));
  }
  // Texel centres are at a half, and the further half step rounds.
  const Floats toCentre = IfThenElseZero(isLinear, floats(0.5F - (kFilterSteps / 2)));
  const Floats steps = Add(Mul(at, floats(size * kFilterSteps)), toCentre);
  const Ints fixed = floorToInt(limit(steps, -0x1p30F, 0x1p30F));
  const Ints first = Add(hn::ShiftRight<kFilterBits>(fixed), ints(offset));
  const Ints fraction =
      IfThenElseZero(RebindMask(kI, isLinear), And(fixed, ints((1 << kFilterBits) - 1)));
  return {first, Add(first, KeepsBoth ? ints(1) : Min(fraction, ints(1))),
          Mul(ConvertTo(kF, fraction), floats(1 / kFilterSteps))};
}

HWY_INLINE TexelPair wrapped(const TexelPair& pair, uint32_t size, frame::Wrap wrap) {
  return {wrapped(pair.first, size, wrap), wrapped(pair.second, size, wrap), pair.weight};
}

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
  Floats right;  ///< Weights.
  Floats below;
  /// One bit for each tap that is off a cube's corner, where no texel is.
  Ints missing;
};

/// A mirrored pair may run backwards.
HWY_INLINE TexelPair ascending(const TexelPair& pair, frame::Wrap wrap) {
  if (wrap != frame::Wrap::Mirror) return pair;
  return {Min(pair.first, pair.second), Max(pair.first, pair.second), pair.weight};
}

/// Finds the taps of one level. `lines` may be null, and is marked for `lanes`.
struct TapFinder {
  const BoundTexture& texture;
  const Surface& level;
  LineSet* lines;
  uint32_t lanes;

  HWY_INLINE Taps inSlice(TexelPair x, TexelPair y, Ints z) const {
    const std::array<frame::Wrap, 3>& wrap = texture.sampler.wrap;
    x = wrapped(x, level.size.width, wrap[0]);
    y = wrapped(y, level.size.height, wrap[1]);
    if (lines != nullptr) {
      markFootprints(*lines, ascending(x, wrap[0]), ascending(y, wrap[1]), z, lanes);
    }
    const Ints slice = Mul(z, ints(level.size.height));
    const Ints top = Mul(Add(slice, y.first), ints(level.size.width));
    const Ints bottom = Mul(Add(slice, y.second), ints(level.size.width));
    return {{Add(top, x.first), Add(top, x.second), Add(bottom, x.first), Add(bottom, x.second)},
            x.weight,
            y.weight,
            Zero(kI)};
  }

  HWY_INLINE IntMask isOffFace(Ints at) const {
    return Or(Lt(at, Zero(kI)), Gt(at, ints(level.size.width - 1)));
  }

  HWY_NOINLINE Taps overSeams(const TexelPair& x, const TexelPair& y,
                              const SamplePlace& place) const {
    const auto side = static_cast<int32_t>(level.size.width);
    Taps taps{.right = x.weight, .below = y.weight, .missing = Zero(kI)};
    for (uint32_t tap = 0; tap < 4; ++tap) {
      const Ints column = Clamp(tap % 2 == 0 ? x.first : x.second, Set(kI, -1), ints(side));
      const Ints row = Clamp(tap < 2 ? y.first : y.second, Set(kI, -1), ints(side));
      const IntMask isMissing = And(isOffFace(column), isOffFace(row));
      taps.missing = Or(taps.missing, IfThenElseZero(isMissing, ints(1 << tap)));
      Spilled faces(place.face);
      Spilled xs(column);
      Spilled ys(row);
      for (uint32_t i = 0; i < kWidth; ++i) {
        const CubeTexel texel = crossSeam({faces[i], xs[i], ys[i]}, side);
        faces[i] = texel.face;
        xs[i] = texel.x;
        ys[i] = texel.y;
      }
      const Ints z = Add(place.layer, faces.vector());
      taps.index[tap] = texelIndex(level, xs.vector(), ys.vector(), z);
      if (lines != nullptr) markTexels(*lines, xs.vector(), ys.vector(), z, lanes);
    }
    return taps;
  }

  HWY_INLINE Taps onCube(const TexelPair& x, const TexelPair& y, const SamplePlace& place) const {
    const IntMask isOffX = Or(isOffFace(x.first), isOffFace(x.second));
    const IntMask isOffY = Or(isOffFace(y.first), isOffFace(y.second));
    if (AllFalse(kI, Or(isOffX, isOffY))) return inSlice(x, y, Add(place.layer, place.face));
    return overSeams(x, y, place);
  }
};

}  // namespace matiz::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
