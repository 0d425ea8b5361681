#pragma once

#include <cstdint>
#include <span>

#include "base/source.hpp"
#include "glsl/macro.hpp"
#include "glsl/token.hpp"

namespace matiz::glsl {

/// Evaluates the 32-bit integer expression of an `#if` or `#line` that `tokens` starts with, and
/// leaves in `tokens` what follows it. Macros are already expanded, and the last token is End.
///
/// Unless `isStrict`, a name that is no macro is 0, and `defined` may come out of a macro.
int32_t evaluateDirective(const SourceMap& sources, const MacroTable& macros, bool isStrict,
                          std::span<const Token>& tokens);

}  // namespace matiz::glsl
