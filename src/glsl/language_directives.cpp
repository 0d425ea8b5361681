#include "glsl/language_directives.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include <fmt/core.h>

namespace matiz::glsl {
namespace {

struct KnownVersion {
  std::string_view text;
  uint32_t number;
  bool es;
};

constexpr std::array<KnownVersion, 17> kVersions = {{
    {"100", 100, true},
    {"300", 300, true},
    {"310", 310, true},
    {"320", 320, true},
    {"110", 110, false},
    {"120", 120, false},
    {"130", 130, false},
    {"140", 140, false},
    {"150", 150, false},
    {"330", 330, false},
    {"400", 400, false},
    {"410", 410, false},
    {"420", 420, false},
    {"430", 430, false},
    {"440", 440, false},
    {"450", 450, false},
    {"460", 460, false},
}};

constexpr std::array<std::string_view, 4> kEs100Extensions = {
    "GL_OES_standard_derivatives",
    "GL_EXT_frag_depth",
    "GL_EXT_draw_buffers",
    "GL_EXT_shader_texture_lod",
};

/// These are on wherever they apply. So are the `GL_ARB_` ones, whose parts that WebGPU lacks are
/// refused where they are used.
constexpr std::array<std::string_view, 4> kBuiltInExtensions = {
    "GL_GOOGLE_include_directive",
    "GL_GOOGLE_cpp_style_line_directive",
    "GL_KHR_vulkan_glsl",
    "GL_EXT_samplerless_texture_functions",
};

bool isAmong(std::string_view name, std::span<const std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

bool fitsDialect(const Version& version, Dialect dialect) {
  if (dialect == Dialect::Es100) return version.number == 100;
  if (dialect == Dialect::Es300 || dialect == Dialect::Shadertoy) return version.number == 300;
  return dialect != Dialect::Desktop || !version.es;
}

}  // namespace

Version parseVersion(const SourceMap& sources, std::span<const Token> line, Dialect dialect) {
  const Token& number = line.front();
  const auto* known = std::ranges::find(kVersions, number.text, &KnownVersion::text);
  if (known == kVersions.end()) {
    throw sources.error(number.span, "expected a GLSL version, such as '100' or '300 es'");
  }

  const Token* rest = &line[1];
  if (known->es && known->number != 100) {
    if (rest->text != "es") {
      throw sources.error(rest->span, fmt::format("expected '#version {} es'", number.text));
    }
    ++rest;
  } else if (known->number >= 150 && (rest->text == "core" || rest->text == "compatibility")) {
    ++rest;
  }
  if (rest->kind != TokenKind::End) {
    throw sources.error(rest->span, fmt::format("unexpected '{}' after the version", rest->text));
  }

  const Version version{known->number, known->es, join(number.span, rest[-1].span),
                        rest[-1].text == "compatibility"};
  if (!fitsDialect(version, dialect)) {
    throw sources.error(version.span, "this version is not that of the dialect asked for");
  }
  return version;
}

void defineVersionMacros(MacroTable& macros, const Version& version) {
  const auto defineIf = [&](bool holds, std::string_view name) {
    if (holds) {
      macros.predefine(name, "1");
    } else {
      macros.undefine(name);
    }
  };
  macros.predefine("__VERSION__",
                   std::ranges::find(kVersions, version.number, &KnownVersion::number)->text);
  defineIf(version.es, "GL_ES");
  defineIf(version.es || version.number >= 130, "GL_FRAGMENT_PRECISION_HIGH");
  defineIf(!version.es && version.number >= 150, "GL_core_profile");
  for (const std::string_view name : kEs100Extensions) defineIf(version.number == 100, name);
}

void applyExtension(const SourceMap& sources, std::span<const Token> line, bool hasEs100Extensions,
                    std::vector<std::string>& enabled) {
  using enum TokenKind;
  const std::array form = {Word, Colon, Word, End};
  for (size_t i = 0; i < form.size(); ++i) {
    if (line[i].kind != form[i]) {
      throw sources.error(line[i].span, "expected '#extension NAME : BEHAVIOR'");
    }
  }
  const std::string_view name = line[0].text;
  const std::string_view behavior = line[2].text;
  const bool turnsOn = behavior == "require" || behavior == "enable";
  if (!turnsOn && behavior != "warn" && behavior != "disable") {
    throw sources.error(line[2].span, "expected 'require', 'enable', 'warn' or 'disable'");
  }
  if (name == "all" && turnsOn) {
    throw sources.error(line[2].span, "'all' takes only 'warn' or 'disable'");
  }

  bool isKnown = isAmong(name, kBuiltInExtensions) || name.starts_with("GL_ARB_");
  for (const std::string_view extension : kEs100Extensions) {
    if (!hasEs100Extensions || (name != extension && name != "all")) continue;
    isKnown = true;
    std::erase(enabled, extension);
    if (behavior != "disable") enabled.emplace_back(extension);
  }
  if (!isKnown && behavior == "require") {
    throw sources.error(line[0].span,
                        isAmong(name, kEs100Extensions)
                            ? fmt::format("'{}' is built into this version: remove the line", name)
                            : fmt::format("the extension '{}' is not supported", name));
  }
}

}  // namespace matiz::glsl
