#include "sim/raster/blend.hpp"

#include <algorithm>

#include "sim/raster/quad.hpp"

namespace matiz::sim {
namespace {

using frame::BlendFactor;
using frame::BlendOp;
using QuadColors = std::array<QuadFloats, 4>;

constexpr size_t kAlpha = 3;

struct BlendInputs {
  QuadColors src;
  QuadColors dst;
  QuadColors constant;

  /// A factor of zero gives zero even for an infinity.
  QuadFloats scaled(QuadFloats value, BlendFactor factor, size_t channel) const {
    switch (factor) {
      case BlendFactor::Zero: return QuadFloats{};
      case BlendFactor::One: return value;
      case BlendFactor::Src: return value * src[channel];
      case BlendFactor::OneMinusSrc: return value * (1 - src[channel]);
      case BlendFactor::SrcAlpha: return value * src[kAlpha];
      case BlendFactor::OneMinusSrcAlpha: return value * (1 - src[kAlpha]);
      case BlendFactor::Dst: return value * dst[channel];
      case BlendFactor::OneMinusDst: return value * (1 - dst[channel]);
      case BlendFactor::DstAlpha: return value * dst[kAlpha];
      case BlendFactor::OneMinusDstAlpha: return value * (1 - dst[kAlpha]);
      case BlendFactor::SrcAlphaSaturated: {
        const QuadFloats room = 1 - dst[kAlpha];
        return channel == kAlpha ? value : value * (src[kAlpha] < room ? src[kAlpha] : room);
      }
      case BlendFactor::Constant: return value * constant[channel];
      case BlendFactor::OneMinusConstant: return value * (1 - constant[channel]);
    }
    return value;
  }

  QuadFloats blended(const frame::BlendComponent& component, size_t channel) const {
    const QuadFloats ours = src[channel];
    const QuadFloats theirs = dst[channel];
    if (component.op == BlendOp::Min) return ours < theirs ? ours : theirs;
    if (component.op == BlendOp::Max) return ours > theirs ? ours : theirs;
    const QuadFloats a = scaled(ours, component.src, channel);
    const QuadFloats b = scaled(theirs, component.dst, channel);
    if (component.op == BlendOp::Add) return a + b;
    return component.op == BlendOp::Subtract ? a - b : b - a;
  }
};

}  // namespace

void blend(const frame::ColorState& state, const std::array<double, 4>& constant, bool isNormalized,
           const std::array<const Word*, 4>& source, const std::array<Word*, 4>& destination,
           uint32_t lanes) {
  const uint32_t channels = state.writeMask & 0xF;
  if (!state.blend) {
    forEachBit(channels, [&](uint32_t c) { std::copy_n(source[c], lanes, destination[c]); });
    return;
  }
  const auto limited = [&](QuadFloats value) {
    return isNormalized ? clamped(value, 0, 1) : value;
  };
  BlendInputs inputs{};
  for (size_t c = 0; c < 4; ++c) {
    inputs.constant[c] = limited(QuadFloats{} + static_cast<float>(constant[c]));
  }
  for (uint32_t lane = 0; lane < lanes; lane += kQuadLanes) {
    for (size_t c = 0; c < 4; ++c) {
      inputs.src[c] = limited(loadQuad<QuadFloats>(source[c] + lane));
      inputs.dst[c] = loadQuad<QuadFloats>(destination[c] + lane);
    }
    forEachBit(channels, [&](uint32_t c) {
      storeQuad(destination[c] + lane,
                inputs.blended(c == kAlpha ? state.blend->alpha : state.blend->color, c));
    });
  }
}

}  // namespace matiz::sim
