#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "glsl/calls.hpp"

namespace matiz::glsl {

/// Nothing if no version has a built-in function of that name. Throws if this one lacks it, or if
/// the arguments do not fit.
std::optional<Operand> callBuiltin(Context& context, const CallSite& call);

bool isBuiltinFunction(const Features& features, std::string_view name);
std::vector<std::string_view> builtinFunctionNames(const Features& features);

}  // namespace matiz::glsl
