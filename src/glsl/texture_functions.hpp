#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "glsl/calls.hpp"

namespace matiz::glsl {

/// Nothing if no version has a texture function of that name.
std::optional<Operand> callTextureFunction(Context& context, const CallSite& call);

std::vector<std::string_view> textureFunctionNames(const Features& features);

}  // namespace matiz::glsl
