#include "matiz/material.hpp"

namespace matiz::tsl {
namespace {

Node bentNormal(const Node& tangent, const Node& bitangent, const Operand& texel,
                const Operand& scale) {
  const Node bend = (vec3(texel) * 2) - 1;
  return normalize(mat3(tangent, bitangent, normalView) * vec3(bend.xy() * scale, bend.z()));
}

}  // namespace

Node normalMap(const Operand& texel, const Operand& scale) {
  return bentNormal(tangentView, bitangentView, texel, scale);
}

// Schueler, "Normal Mapping without Precomputed Tangents", ShaderX5: the gradients of u and v.
Node normalMap(const Operand& texel, const Operand& scale, const Operand& uv) {
  const Node acrossX = cross(dFdy(positionView), normalView);
  const Node acrossY = cross(normalView, dFdx(positionView));
  const Node perX = dFdx(uv);
  const Node perY = dFdy(uv);
  const Node tangent = (acrossX * perX.x()) + (acrossY * perY.x());
  const Node bitangent = (acrossX * perX.y()) + (acrossY * perY.y());
  // Where uv is constant both are zero, and the normal stays as it is.
  const Node longest = max(tangent.lengthSq(), bitangent.lengthSq(), 1e-36);
  const Node toUnit = inverseSqrt(longest) * faceDirection;
  return bentNormal(tangent * toUnit, bitangent * toUnit, texel, scale);
}

}  // namespace matiz::tsl
