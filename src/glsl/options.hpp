#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"

namespace matiz::glsl {

/// A named dialect is strict. With no `#version`, Auto takes both ES 100 and ES 300, and a missing
/// precision.
enum class Dialect : uint8_t { Auto, Es100, Es300, Shadertoy, Three, Desktop };

struct Define {
  std::string name;
  std::string value = "1";
};

struct Include {
  std::string_view name;
  bool isQuoted = false;      ///< `"name"`, as against `<name>`.
  std::string_view includer;  ///< The name of the file that asks.
};

/// Gives nothing where there is no such file.
using IncludeResolver = std::function<std::optional<SourceFile>(const Include&)>;

struct ReadOptions {
  Dialect dialect = Dialect::Auto;
  std::vector<Define> defines;
  IncludeResolver resolveInclude;
  /// Read in front of each stage, but after its `#version` and `#extension` lines.
  std::vector<SourceFile> common;
  /// Shadertoy shows what `mainImage` gives as opaque, unless it fills a buffer.
  bool keepsAlpha = false;
};

}  // namespace matiz::glsl
