#pragma once

#include <cstdint>
#include <optional>

#include "glsl/lexer.hpp"
#include "glsl/macro.hpp"

namespace matiz::glsl {

/// A loop under `#pragma unroll_loop_start`. three.js repeats the text between its braces, with
/// the number of each round for `[i]` and `UNROLLED_LOOP_INDEX`.
struct UnrolledLoop {
  Range body;
  uint32_t line = 0;  ///< Where the body starts.
  uint32_t index = 0;
  uint32_t end = 0;
};

/// Reads from after the opening pragma to the end of the closing one. Where the text is not of the
/// one form that three.js unrolls, it stays a loop, and `lexer` stays where it is.
std::optional<UnrolledLoop> readUnrolledLoop(Lexer& lexer, MacroTable& macros);

}  // namespace matiz::glsl
