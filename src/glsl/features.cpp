#include "glsl/features.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace matiz::glsl {
namespace {

constexpr uint32_t kDrawBuffers = 8;

void checkVersion(const SourceMap& sources, const Version& version) {
  if (!version.es || (version.number != 100 && version.number != 300)) {
    throw sources.error(
        version.span, fmt::format("{} {} is not supported; use '#version 300 es' or '#version 100'",
                                  version.es ? "GLSL ES" : "desktop GLSL", version.number));
  }
}

}  // namespace

Features featuresOf(const SourceMap& sources, const Preprocessed& source, Dialect dialect,
                    bool isMainImage) {
  const bool isAuto = dialect == Dialect::Auto;
  Features features{.es100 = isAuto || dialect == Dialect::Es100,
                    .es300 = dialect != Dialect::Es100,
                    .isStrict = !isAuto,
                    .highpByDefault = isMainImage};
  if (source.version) {
    checkVersion(sources, *source.version);
    features.es100 = source.version->number == 100;
    features.es300 = !features.es100 || isMainImage;
  }
  features.oldTextureNames = features.es100 || isMainImage;
  features.runTimeInitialisers = isAuto || features.es100 || isMainImage;
  features.builtinOverloads = isAuto || features.es100;

  const auto has = [&](std::string_view extension) {
    return isAuto || std::ranges::count(source.extensions, extension) != 0;
  };
  features.derivatives = features.es300 || has("GL_OES_standard_derivatives");
  features.textureLodExtension = isMainImage || has("GL_EXT_shader_texture_lod");
  features.fragDepthExtension = features.es100 && has("GL_EXT_frag_depth");
  if (features.es300 || has("GL_EXT_draw_buffers")) features.drawBuffers = kDrawBuffers;
  return features;
}

}  // namespace matiz::glsl
