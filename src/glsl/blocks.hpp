#pragma once

#include "glsl/qualifiers.hpp"

namespace matiz::glsl {

/// Reads a uniform or storage block, from its name on. Push constants become a uniform block.
void parseBufferBlock(Context& context, const Qualifiers& qualifiers);
/// Applies `layout(...) uniform;` or `layout(...) buffer;`.
void setDefaultLayout(Context& context, const Qualifiers& qualifiers);

}  // namespace matiz::glsl
