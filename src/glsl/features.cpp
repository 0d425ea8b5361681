#include "glsl/features.hpp"

#include <algorithm>

namespace matiz::glsl {
namespace {

constexpr uint32_t kDrawBuffers = 8;

/// The first desktop version whose core profile lacks `varying` and `gl_FragColor`.
constexpr uint32_t kWithoutOldNames = 420;

/// Drivers offer later features as extensions, so each of these versions has them all.
Features laterFeatures(const Version& version) {
  const bool hasOldNames =
      !version.es && (version.number < kWithoutOldNames || version.isCompatibility);
  return {.es100 = hasOldNames,
          .es300 = true,
          .es310 = true,
          .desktop = !version.es,
          .highpByDefault = !version.es,
          .oldTextureNames = hasOldNames,
          .derivatives = true,
          .runTimeInitialisers = true,
          .builtinOverloads = true,
          .drawBuffers = kDrawBuffers};
}

}  // namespace

Features featuresOf(const Preprocessed& source, Dialect dialect, bool isMainImage) {
  if (source.version && (!source.version->es || source.version->number > 300)) {
    return laterFeatures(*source.version);
  }
  if (dialect == Dialect::Desktop) return laterFeatures(kFirstDesktopVersion);

  const bool isAuto = dialect == Dialect::Auto || dialect == Dialect::Three;
  Features features{.es100 = isAuto || dialect == Dialect::Es100,
                    .es300 = dialect != Dialect::Es100,
                    .isStrict = !isAuto,
                    .highpByDefault = isMainImage || dialect == Dialect::Three};
  if (source.version) {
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
