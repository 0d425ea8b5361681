#include "glsl/unsupported.hpp"

#include <unordered_map>

#include <fmt/core.h>

#include "base/words.hpp"

namespace matiz::glsl {
namespace {

struct Absence {
  std::string_view reason;
  std::string_view keywords;
  std::string_view layouts;
  std::string_view names;
};

// clang-format off
constexpr Absence kAbsences[] = {
    {"WebGPU has no doubles",
     "double dvec2 dvec3 dvec4 dmat2 dmat3 dmat4 dmat2x2 dmat2x3 dmat2x4 dmat3x2 dmat3x3 dmat3x4 "
     "dmat4x2 dmat4x3 dmat4x4", "", "packDouble2x32 unpackDouble2x32"},
    {"WebGPU has no subroutines", "subroutine"},
    {"WebGPU has no geometry or tessellation stages", "patch",
     "points lines lines_adjacency triangles triangles_adjacency line_strip triangle_strip "
     "max_vertices invocations stream vertices quads isolines equal_spacing "
     "fractional_even_spacing fractional_odd_spacing cw ccw point_mode",
     "gl_in gl_out gl_InvocationID gl_TessCoord gl_TessLevelInner gl_TessLevelOuter gl_Layer "
     "gl_ViewportIndex EmitVertex EndPrimitive"},
    {"Matiz reads compute shaders only in WGSL", "", "local_size_x local_size_y local_size_z",
     "gl_GlobalInvocationID gl_LocalInvocationID gl_WorkGroupID barrier memoryBarrier"},
    {"Matiz reads storage images only in WGSL",
     "image1D image2D image3D imageCube image2DArray imageBuffer iimage1D iimage2D iimage3D "
     "iimage2DArray iimageBuffer uimage1D uimage2D uimage3D uimage2DArray uimageBuffer",
     "rgba32f rgba16f rg32f rg16f r32f r16f rgba8 rgba16 rgba8_snorm rg8 r8 r11f_g11f_b10f "
     "rgba32i rgba16i rgba8i r32i rgba32ui rgba16ui rgba8ui r32ui"},
    {"Matiz reads atomics only in WGSL", "atomic_uint", "",
     "atomicAdd atomicMin atomicMax atomicAnd atomicOr atomicXor atomicExchange atomicCompSwap"},
    {"use a 2D texture in its place",
     "sampler1D isampler1D usampler1D sampler1DShadow sampler1DArray isampler1DArray "
     "usampler1DArray sampler1DArrayShadow texture1D sampler2DRect isampler2DRect usampler2DRect "
     "sampler2DRectShadow sampler2DMSArray isampler2DMSArray usampler2DMSArray subpassInput",
     "input_attachment_index"},
    {"use a storage block in its place", "samplerBuffer isamplerBuffer usamplerBuffer"},
    {"WebGPU has no transform feedback", "", "xfb_buffer xfb_offset xfb_stride"},
    {"WebGPU has nothing like it", "",
     "component index early_fragment_tests origin_upper_left pixel_center_integer",
     "gl_ClipDistance gl_CullDistance gl_PrimitiveID gl_DrawID gl_BaseVertex gl_BaseInstance "
     "gl_SamplePosition gl_NumSamples gl_HelperInvocation textureQueryLod textureGatherOffsets "
     "interpolateAtCentroid interpolateAtSample interpolateAtOffset noise1 noise2 noise3 noise4"},
    {"Matiz reads sample masks only in WGSL", "", "", "gl_SampleMask gl_SampleMaskIn"},
    {"it belongs to the fixed-function pipeline, so declare an input or uniform in its place", "", "",
     "gl_Vertex gl_Normal gl_Color gl_SecondaryColor gl_MultiTexCoord0 gl_MultiTexCoord1 "
     "gl_TexCoord gl_FrontColor gl_BackColor gl_FogFragCoord gl_ClipVertex gl_ModelViewMatrix "
     "gl_ProjectionMatrix gl_ModelViewProjectionMatrix gl_NormalMatrix gl_TextureMatrix "
     "gl_LightSource gl_FrontMaterial gl_LightModel gl_Fog ftransform"},
    {"call 'texture' in its place", "", "", "shadow2D shadow2DProj texture3D"},
};
// clang-format on

struct AbsentWord {
  WordRole role;
  std::string_view reason;
};

std::unordered_map<std::string_view, AbsentWord> makeAbsentWords() {
  std::unordered_map<std::string_view, AbsentWord> words;
  for (const Absence& absence : kAbsences) {
    const auto add = [&](std::string_view list, WordRole role) {
      for (const std::string_view word : split(list, ' ')) words[word] = {role, absence.reason};
    };
    add(absence.keywords, WordRole::Keyword);
    add(absence.layouts, WordRole::Layout);
    add(absence.names, WordRole::Name);
  }
  words.erase("");
  return words;
}

}  // namespace

std::string whyUnsupported(std::string_view word, WordRole role) {
  static const std::unordered_map<std::string_view, AbsentWord> kWords = makeAbsentWords();
  const auto found = kWords.find(word);
  if (found == kWords.end() || found->second.role != role) return {};
  return fmt::format("'{}' is not supported: {}", word, found->second.reason);
}

}  // namespace matiz::glsl
