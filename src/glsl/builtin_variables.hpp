#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "glsl/operand.hpp"

namespace matiz::glsl {

/// Reads a `gl_` variable or constant whose name was just taken. Nothing if there is no such name.
std::optional<Operand> parseBuiltinVariable(Context& context, const Token& name);

/// A `gl_` input or output, which is declared when first asked for. Null if there is no such name.
Symbol* findBuiltinVariable(Context& context, const Token& name);

std::vector<std::string_view> builtinVariableNames(const Context& context);

}  // namespace matiz::glsl
