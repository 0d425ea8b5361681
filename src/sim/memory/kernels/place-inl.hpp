// From a sample's operands to its place in the texture and its mip level. Highway includes this
// once for each instruction set.

#if defined(MATIZ_SIM_MEMORY_PLACE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MATIZ_SIM_MEMORY_PLACE_INL
#undef MATIZ_SIM_MEMORY_PLACE_INL
#else
#define MATIZ_SIM_MEMORY_PLACE_INL
#endif

#include <algorithm>
#include <array>
#include <cstdint>

#include <hwy/highway.h>

#include "sim/memory/kernels/codec-inl.hpp"
#include "sim/memory/kernels/sampling.hpp"

HWY_BEFORE_NAMESPACE();
namespace matiz::sim::HWY_NAMESPACE {

/// Positions between texels and between levels are multiples of its inverse.
constexpr int kFilterBits = 8;
constexpr float kFilterSteps = 1 << kFilterBits;

struct Coordinates {
  Floats u;
  Floats v;
  Floats w;
};

HWY_INLINE Coordinates loadCoordinates(const std::array<const Word*, 3>& from, uint32_t lane) {
  return {loadFloats(from[0] + lane), from[1] != nullptr ? loadFloats(from[1] + lane) : Zero(kF),
          from[2] != nullptr ? loadFloats(from[2] + lane) : Zero(kF)};
}

/// The difference from the top left of each lane's quad to another corner of it.
template <int Corner>
HWY_INLINE Floats acrossQuad(const Word* words, uint32_t lane) {
  if (words == nullptr) return Zero(kF);
#if HWY_TARGET == HWY_SCALAR
  const Word* quad = words + (lane / kQuadLanes * kQuadLanes);
  return Sub(loadFloats(quad + Corner), loadFloats(quad));
#else
  const Floats values = loadFloats(words + lane);
  return Sub(hn::Broadcast<Corner>(values), hn::Broadcast<0>(values));
#endif
}

template <int Corner>
HWY_INLINE Coordinates gradientOf(const TextureOperands& operands, uint32_t lane) {
  const std::array<const Word*, 3>& given = Corner == 1 ? operands.ddx : operands.ddy;
  if (given[0] != nullptr) return loadCoordinates(given, lane);
  const std::array<const Word*, 3>& at = operands.coordinate;
  return {acrossQuad<Corner>(at[0], lane), acrossQuad<Corner>(at[1], lane),
          acrossQuad<Corner>(at[2], lane)};
}

/// The face of a cube that each lane's direction points at.
class CubeFaces {
 public:
  HWY_INLINE explicit CubeFaces(const Coordinates& direction)
      : isZ_(And(Ge(Abs(direction.w), Abs(direction.u)), Ge(Abs(direction.w), Abs(direction.v)))),
        isY_(AndNot(isZ_, Ge(Abs(direction.v), Abs(direction.u)))),
        isNegative_(Lt(alongAxis(direction), Zero(kF))),
        at_(turn(direction)) {}

  HWY_INLINE Ints face() const {
    const Floats axis = IfThenElse(isZ_, floats(4), IfThenElseZero(isY_, floats(2)));
    return ConvertTo(kI, Add(axis, IfThenElseZero(isNegative_, floats(1))));
  }

  HWY_INLINE Coordinates onFace() const {
    const Floats half = floats(0.5F);
    return {Add(Mul(Div(at_.u, at_.w), half), half), Add(Mul(Div(at_.v, at_.w), half), half),
            Zero(kF)};
  }

  /// How far a change of direction moves the place on the face.
  HWY_INLINE Coordinates onFace(const Coordinates& change) const {
    const Coordinates by = turn(change);
    const Floats growth = Div(by.w, at_.w);
    const Floats side = Add(at_.w, at_.w);
    return {Div(Sub(by.u, Mul(at_.u, growth)), side), Div(Sub(by.v, Mul(at_.v, growth)), side),
            Zero(kF)};
  }

 private:
  HWY_INLINE Floats alongAxis(const Coordinates& c) const {
    return IfThenElse(isZ_, c.w, IfThenElse(isY_, c.v, c.u));
  }
  HWY_INLINE Floats outward(Floats value) const {
    return IfThenElse(isNegative_, Neg(value), value);
  }
  /// To the face's own axes, with w along its normal.
  HWY_INLINE Coordinates turn(const Coordinates& c) const {
    return {IfThenElse(isY_, c.u, outward(IfThenElse(isZ_, c.u, Neg(c.w)))),
            IfThenElse(isY_, outward(c.w), Neg(c.v)), outward(alongAxis(c))};
  }

  FloatMask isZ_;
  FloatMask isY_;
  FloatMask isNegative_;
  Coordinates at_;
};

struct SamplePlace {
  Coordinates at;
  Ints layer;  ///< Of the whole texture. For a cube, that of its first face.
  Ints face;
};

HWY_INLINE SamplePlace placeOf(const BoundTexture& texture, const TextureOperands& operands,
                               uint32_t lane) {
  SamplePlace place{loadCoordinates(operands.coordinate, lane), ints(texture.firstLayer), Zero(kI)};
  if (operands.layer != nullptr) {
    const Ints layer = Clamp(loadInts(operands.layer + lane), Zero(kI), ints(texture.layers - 1));
    place.layer = Add(place.layer, Mul(layer, ints(texture.type.cube() ? 6 : 1)));
  }
  if (texture.type.cube()) {
    const CubeFaces faces(place.at);
    const Coordinates at = faces.onFace();
    place.at = {limit(at.u, 0, 1), limit(at.v, 0, 1), at.w};
    place.face = faces.face();
  }
  return place;
}

/// To within 0.0002, and exact at powers of two. `value` is positive and finite.
HWY_INLINE Floats roughLog2(Floats value) {
  const Ints bits = BitCast(kI, value);
  const Floats exponent = ConvertTo(kF, Sub(hn::ShiftRight<23>(bits), ints(127)));
  const Floats x = Mul(ConvertTo(kF, And(bits, ints(0x7FFFFF))), floats(0x1p-23F));
  Floats sum = Add(Mul(x, floats(-0.080307F)), floats(0.317001F));
  sum = Add(Mul(x, sum), floats(-0.674767F));
  sum = Add(Mul(x, sum), floats(1.438073F));
  return Add(exponent, Mul(x, sum));
}

/// What a pixel covers of a texture: `probes` samples in a row of this length, at this level.
struct Coverage {
  Floats level;
  Floats probes;
  Coordinates length;
};

class CoverageFinder {
 public:
  HWY_INLINE CoverageFinder(const BoundTexture& texture, const TextureOperands& operands)
      : operands_(operands),
        size_{floats(texture.levels[0].size.width), floats(texture.levels[0].size.height),
              floats(texture.levels[0].size.depth)},
        mostProbes_(std::min<float>(texture.sampler.anisotropy, 16)),
        isCube_(texture.type.cube()),
        isVolume_(texture.type.dimension == ir::Dimension::D3) {}

  /// Sets the level, and with anisotropy and no given level, the rest.
  HWY_INLINE void find(uint32_t lane, Coverage& coverage) const {
    if (operands_.level != nullptr) {
      coverage.level = loadFloats(operands_.level + lane);
      return;
    }
    Coordinates ddx = gradientOf<1>(operands_, lane);
    Coordinates ddy = gradientOf<2>(operands_, lane);
    if (isCube_) {
      const CubeFaces faces(loadCoordinates(operands_.coordinate, lane));
      ddx = faces.onFace(ddx);
      ddy = faces.onFace(ddy);
    }
    const Floats alongX = squaredTexels(ddx);
    const Floats alongY = squaredTexels(ddy);
    Floats squared = Max(alongX, alongY);
    if (mostProbes_ > 1) {
      // Rounding must not make a square footprint take two probes.
      const Floats ratio = Sqrt(Div(squared, Max(Min(alongX, alongY), floats(1))));
      coverage.probes = limit(Ceil(Sub(ratio, floats(1 / kFilterSteps))), 1, mostProbes_);
      squared = Div(squared, Mul(coverage.probes, coverage.probes));
      const FloatMask isX = Gt(alongX, alongY);
      const FloatMask isRow = Gt(coverage.probes, floats(1));
      coverage.length = {IfThenElseZero(isRow, IfThenElse(isX, ddx.u, ddy.u)),
                         IfThenElseZero(isRow, IfThenElse(isX, ddx.v, ddy.v)),
                         IfThenElseZero(isRow, IfThenElse(isX, ddx.w, ddy.w))};
    }
    coverage.level = Mul(roughLog2(squared), floats(0.5F));
    if (operands_.bias != nullptr) {
      coverage.level = Add(coverage.level, limit(loadFloats(operands_.bias + lane), -16, 16));
    }
  }

 private:
  HWY_INLINE Floats squaredTexels(const Coordinates& change) const {
    const Floats x = Mul(change.u, size_.u);
    const Floats y = Mul(change.v, size_.v);
    const Floats z = Mul(change.w, size_.w);
    const Floats flat = Add(Mul(x, x), Mul(y, y));
    return limit(isVolume_ ? Add(flat, Mul(z, z)) : flat, 0x1p-100F, 0x1p100F);
  }

  const TextureOperands& operands_;
  Coordinates size_;
  float mostProbes_;
  bool isCube_;
  bool isVolume_;
};

}  // namespace matiz::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
