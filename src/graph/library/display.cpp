// From linear light to what a screen shows.

#include "matiz/material.hpp"

namespace matiz::tsl {
namespace {

/// Stephen Hill's fit of the ACES transforms, brightened as three.js does.
Node acesFilmic(const Node& color) {
  const Node toAces = mat3(vec3(0.59719, 0.07600, 0.02840), vec3(0.35458, 0.90834, 0.13383),
                           vec3(0.04823, 0.01566, 0.83777));
  const Node fromAces = mat3(vec3(1.60475, -0.10208, -0.00327), vec3(-0.53108, 1.10813, -0.07276),
                             vec3(-0.07367, -0.00605, 1.07602));
  const Node x = toAces * (color / 0.6);
  const Node above = (x * (x + 0.0245786)) - 0.000090537;
  const Node below = (x * ((x * 0.983729) + 0.4329510)) + 0.238081;
  return saturate(fromAces * (above / below));
}

/// Khronos PBR Neutral, which leaves base colours as they are up to a knee.
Node neutral(const Node& color) {
  constexpr double kReflectance = 0.04;
  constexpr double kKnee = 0.8 - kReflectance;
  constexpr double kHeadroom = 1 - kKnee;
  constexpr double kDesaturation = 0.15;

  const Node least = min(color.r(), color.g(), color.b(), 2 * kReflectance);
  const Node lowered = color - (least - (least.pow2() / (4 * kReflectance)));
  // At the knee the compression does nothing, so darker colours need no branch.
  const Node peak = max(lowered.r(), lowered.g(), lowered.b(), kKnee);
  const Node newPeak = 1 - (kHeadroom * kHeadroom / (peak + (kHeadroom - kKnee)));
  const Node saturation = reciprocal((kDesaturation * (peak - newPeak)) + 1);
  return mix(vec3(newPeak), lowered * (newPeak / peak), saturation);
}

}  // namespace

Node sRGBTransferEOTF(const Operand& color) {
  constexpr double kToe = 0.04045;
  return select(color <= kToe, color / 12.92, pow((max(color, kToe) + 0.055) / 1.055, 2.4));
}

Node sRGBTransferOETF(const Operand& color) {
  constexpr double kToe = 0.0031308;
  return select(color <= kToe, color * 12.92, (pow(max(color, kToe), 1 / 2.4) * 1.055) - 0.055);
}

Node toneMapping(ToneMapping mapping, const Operand& exposure, const Operand& color) {
  const Node exposed = vec3(color) * exposure;
  switch (mapping) {
    case ToneMapping::Linear: return saturate(exposed);
    case ToneMapping::Reinhard: return saturate(exposed / (exposed + 1));
    case ToneMapping::AcesFilmic: return acesFilmic(exposed);
    case ToneMapping::Neutral: return neutral(exposed);
    case ToneMapping::Off: break;
  }
  return vec3(color);
}

Node renderOutput(const Operand& color, ToneMapping mapping, const Operand& exposure) {
  return vec4(sRGBTransferOETF(toneMapping(mapping, exposure, color)), color.a(color.where()));
}

}  // namespace matiz::tsl
