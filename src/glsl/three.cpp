#include "glsl/three.hpp"

#include <algorithm>

#include "base/words.hpp"

namespace matiz::glsl {
namespace {

// An attribute or output that the shader does not use is dropped, so none needs its `USE_` macro.
constexpr std::string_view kVertexPrefix = R"(
uniform mat4 modelMatrix, viewMatrix, modelViewMatrix, projectionMatrix;
uniform mat3 normalMatrix;
uniform vec3 cameraPosition;
uniform bool isOrthographic;
#ifdef USE_INSTANCING_MORPH
uniform sampler2D morphTexture;
#endif
in vec3 position, normal;
in vec2 uv, uv1, uv2, uv3;
in vec4 tangent, skinIndex, skinWeight;
#ifdef USE_COLOR_ALPHA
in vec4 color;
#else
in vec3 color;
#endif
in mat4 instanceMatrix;
in vec3 instanceColor;
)";

// As for a render target, whose colours stay linear.
constexpr std::string_view kFragmentPrefix = R"(
uniform mat4 viewMatrix;
uniform vec3 cameraPosition;
uniform bool isOrthographic;
layout(location = 0) out vec4 pc_fragColor;
vec4 LinearTransferOETF(vec4 c) { return c; }
vec4 linearToOutputTexel(vec4 c) { return c; }
vec4 sRGBTransferEOTF(vec4 c) {
  vec3 curve = pow((c.rgb + 0.055) / 1.055, vec3(2.4));
  return vec4(mix(c.rgb / 12.92, curve, greaterThan(c.rgb, vec3(0.04045))), c.a);
}
vec4 sRGBTransferOETF(vec4 c) {
  vec3 curve = 1.055 * pow(c.rgb, vec3(1.0 / 2.4)) - 0.055;
  return vec4(mix(12.92 * c.rgb, curve, greaterThan(c.rgb, vec3(0.0031308))), c.a);
}
float luminance(vec3 c) { return dot(c, vec3(0.2126, 0.7152, 0.0722)); }
)";

constexpr std::string_view kVertexNames =
    "position normal uv modelMatrix viewMatrix modelViewMatrix projectionMatrix normalMatrix "
    "cameraPosition isOrthographic";
constexpr std::string_view kFragmentNames =
    "viewMatrix cameraPosition isOrthographic pc_fragColor LinearTransferOETF linearToOutputTexel "
    "sRGBTransferEOTF sRGBTransferOETF luminance";

constexpr std::string_view kCounts =
    "NUM_DIR_LIGHTS NUM_POINT_LIGHTS NUM_SPOT_LIGHTS NUM_HEMI_LIGHTS NUM_RECT_AREA_LIGHTS "
    "NUM_DIR_LIGHT_SHADOWS NUM_POINT_LIGHT_SHADOWS NUM_SPOT_LIGHT_SHADOWS "
    "NUM_SPOT_LIGHT_SHADOWS_WITH_MAPS NUM_SPOT_LIGHT_MAPS NUM_SPOT_LIGHT_COORDS "
    "NUM_CLIPPING_PLANES UNION_CLIPPING_PLANES";

constexpr std::pair<const char*, const char*> kFragmentRenames[] = {
    {"gl_FragColor", "pc_fragColor"},
    {"gl_FragDepthEXT", "gl_FragDepth"},
    {"textureCube", "texture"},
    {"texture2DProj", "textureProj"},
    {"texture2DLodEXT", "textureLod"},
    {"textureCubeLodEXT", "textureLod"},
    {"texture2DProjLodEXT", "textureProjLod"},
    {"texture2DGradEXT", "textureGrad"},
    {"textureCubeGradEXT", "textureGrad"},
    {"texture2DProjGradEXT", "textureProjGrad"},
};

/// How a stage treats the names that three.js would declare for it.
struct ImplicitNames {
  bool areAssumed = false;   ///< One is used, and declared nowhere before.
  bool areDeclared = false;  ///< One is declared outside all functions and structs.
};

ImplicitNames findImplicitNames(std::span<const Token> tokens, ir::Stage stage) {
  std::vector<std::string_view> open =
      split(stage == ir::Stage::Vertex ? kVertexNames : kFragmentNames, ' ');
  ImplicitNames found;
  int braces = 0;
  int parens = 0;
  for (size_t i = 1; i < tokens.size(); ++i) {
    const TokenKind before = tokens[i - 1].kind;
    braces += int{before == TokenKind::LeftBrace} - int{before == TokenKind::RightBrace};
    parens += int{before == TokenKind::LeftParen} - int{before == TokenKind::RightParen};
    if (tokens[i].kind != TokenKind::Word || before == TokenKind::Dot) continue;
    const auto name = std::ranges::find(open, tokens[i].text);
    if (name == open.end()) continue;
    open.erase(name);
    const bool followsType =
        before == TokenKind::Word && tokens[i - 1].text != "return" && tokens[i - 1].text != "else";
    if (followsType || (before == TokenKind::Comma && parens == 0)) {
      found.areDeclared |= braces == 0 && parens == 0;
    } else {
      found.areAssumed = true;
    }
  }
  return found;
}

}  // namespace

Material materialOf(const Preprocessed& source, ir::Stage stage, Dialect dialect) {
  const bool isNamed = dialect == Dialect::Three;
  if (source.version) return isNamed ? Material::Raw : Material::None;
  const ImplicitNames names = findImplicitNames(source.tokens, stage);
  if (names.areAssumed) return Material::Shader;
  if (!isNamed && !source.asksToUnroll) return Material::None;
  return names.areDeclared ? Material::Raw : Material::Shader;
}

std::vector<Define> threeMacros(Material material, ir::Stage stage) {
  const bool isRaw = material == Material::Raw;
  std::vector<Define> macros{{"SHADER_TYPE", isRaw ? "RawShaderMaterial" : "ShaderMaterial"},
                             {"SHADER_NAME", ""}};
  for (const std::string_view name : split(kCounts, ' ')) {
    macros.push_back({std::string(name), name == "NUM_DIR_LIGHTS" ? "1" : "0"});
  }
  if (isRaw) return macros;
  macros.insert(macros.end(), {{"HIGH_PRECISION", ""}, {"texture2D", "texture"}});
  if (stage == ir::Stage::Vertex) return macros;
  for (const auto& [name, value] : kFragmentRenames) macros.push_back({name, value});
  return macros;
}

bool countsLights(const Define& macro) {
  return macro.name.starts_with("NUM_") && macro.name.ends_with("_LIGHTS");
}

SourceFile threePrefix(ir::Stage stage) {
  return {"<three.js>", std::string(stage == ir::Stage::Vertex ? kVertexPrefix : kFragmentPrefix)};
}

}  // namespace matiz::glsl
