#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace matiz::glsl {

/// Where a word stands. Some mean nothing special outside their place.
enum class WordRole : uint8_t { Keyword, Layout, Name };

/// A message that names what `word` belongs to, if that is valid GLSL which is not supported.
/// Otherwise empty.
std::string whyUnsupported(std::string_view word, WordRole role);

}  // namespace matiz::glsl
