#pragma once

// Unlit and metallic-roughness materials, written in the node API alone.
//
//   RenderProgram gold = program(MeshStandardNodeMaterial{
//       .colorNode = color(0xffd700),
//       .metalnessNode = 1,
//       .roughnessNode = texture("wear", uv()).g(),
//       .lights = {DirectionalLight{.intensity = 3}, AmbientLight{.intensity = 0.5}}});
//   gold.colors[0] = renderOutput(gold.colors[0], ToneMapping::Neutral);
//
// Colours are in linear light. A node that is left empty is not used.

#include <cstdint>
#include <variant>
#include <vector>

#include "matiz/accessors.hpp"

namespace matiz::tsl {

// Lights are in world space, and have the units of three.js: a white surface that faces a light of
// intensity pi, one unit away, is white. Pass uniforms for what the host is to change.

struct AmbientLight {
  Node color = vec3(1);
  Node intensity = 1;
};

struct HemisphereLight {
  Node color = vec3(1);
  Node groundColor = vec3(0);
  Node intensity = 1;
  Node up = vec3(0, 1, 0);
};

struct DirectionalLight {
  Node color = vec3(1);
  Node intensity = 1;
  Node direction = vec3(0, -1, 0);  ///< The way that the light travels.
};

struct PointLight {
  Node color = vec3(1);
  Node intensity = 1;
  Node position = vec3(0);
  Node distance{};  ///< Where it has faded to nothing.
};

struct SpotLight {
  Node color = vec3(1);
  Node intensity = 1;
  Node position = vec3(0);
  Node direction = vec3(0, -1, 0);
  Node distance{};
  Node angle = PI / 3;  ///< From the axis to the edge of the cone.
  Node penumbra = 0;    ///< The share of that angle over which it fades.
};

using Light = std::variant<AmbientLight, HemisphereLight, DirectionalLight, PointLight, SpotLight>;

struct MeshBasicNodeMaterial {
  Node colorNode = vec3(1);  ///< A scalar, a vec3, or a vec4 with alpha.
  Node opacityNode{};        ///< Multiplies alpha.
  Node alphaTestNode{};      ///< Fragments whose alpha is less are discarded.
  /// Moves the vertex, in local space. The accessors still tell of where it was.
  Node positionNode{};
};

/// glTF's model. Ambient and hemisphere light stand for the surroundings, so metals reflect them.
struct MeshStandardNodeMaterial {
  Node colorNode = vec3(1);
  Node opacityNode{};
  Node alphaTestNode{};
  Node positionNode{};
  Node metalnessNode = 0;
  Node roughnessNode = 1;
  Node normalNode = normalView;  ///< In view space: also `normalFlat`, or a `normalMap`.
  Node aoNode{};                 ///< Multiplies ambient and hemisphere light.
  Node emissiveNode{};
  std::vector<Light> lights{};
};

/// It has one colour, a vec4 in linear light whose alpha is not premultiplied.
RenderProgram program(const MeshBasicNodeMaterial& material, Where where = Where::current());
RenderProgram program(const MeshStandardNodeMaterial& material, Where where = Where::current());

/// The normal in view space for a texel of a tangent-space map, by the attribute `tangent`.
/// `scale`, a float or a vec2, multiplies the map's x and y.
Node normalMap(const Operand& texel, const Operand& scale = 1);
/// The same for a mesh without tangents: x and y follow the `uv` that the map was read at.
/// A map of glTF's has y against v, and needs a scale of (1, -1).
Node normalMap(const Operand& texel, const Operand& scale, const Operand& uv);

/// From sRGB to linear light, and back.
Node sRGBTransferEOTF(const Operand& color);
Node sRGBTransferOETF(const Operand& color);

/// The first is not called None, which X11 defines as a macro.
enum class ToneMapping : uint8_t { Off, Linear, Reinhard, AcesFilmic, Neutral };

/// Brings a vec3 of linear light into the range from 0 to 1.
Node toneMapping(ToneMapping mapping, const Operand& exposure, const Operand& color);
/// A vec4 of linear light as a target that is not sRGB needs it: tone mapped, then encoded.
Node renderOutput(const Operand& color, ToneMapping mapping = ToneMapping::Off,
                  const Operand& exposure = 1);

}  // namespace matiz::tsl
