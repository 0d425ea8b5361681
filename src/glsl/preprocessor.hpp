#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/source.hpp"
#include "glsl/options.hpp"
#include "glsl/token.hpp"

namespace matiz::glsl {

struct Version {
  uint32_t number = 100;
  bool es = true;
  Span span;
  bool isCompatibility = false;
};

constexpr Version kFirstDesktopVersion{110, false};

struct Preprocessed {
  /// Ends with one End. The text of a token is in the SourceMap or in `madeText`.
  std::vector<Token> tokens;
  std::deque<std::string> madeText;
  /// The `#version` line, if there was one.
  std::optional<Version> version;
  /// What `#extension` turned on.
  std::vector<std::string> extensions;
  /// `#pragma STDGL invariant(all)`.
  bool allInvariant = false;
  /// `#pragma unroll_loop_start`.
  bool asksToUnroll = false;
  /// The presets that were expanded.
  std::vector<Define> usedPresets;
};

/// Runs the preprocessor over `file`, a whole file of `sources`. Included files are added there.
/// `presets` are macros that the options and the shader may define otherwise.
Preprocessed preprocess(SourceMap& sources, Range file, const ReadOptions& options,
                        std::span<const Define> presets = {});

}  // namespace matiz::glsl
