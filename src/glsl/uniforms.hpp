#pragma once

#include <functional>

#include "glsl/qualifiers.hpp"

namespace matiz::glsl {

/// Declares a uniform outside a block. If the program has one of that name, this is the same one.
Symbol& declareUniform(Context& context, const Declarator& declarator);

/// Reads a uniform block, from its name on.
void parseUniformBlock(Context& context, const Qualifiers& qualifiers);
/// Applies `layout(...) uniform;`.
void setDefaultLayout(Context& context, const Qualifiers& qualifiers);

/// Makes the texture and the sampler for one of GLSL's samplers, which is named by its path.
using MakeSampler = std::function<Resource(const Declarator& texture, TypeId samplerType)>;

/// Adds each sampler inside `whole` to Linkage::resources, and says where they start.
uint32_t addSamplers(Context& context, const Declarator& whole, const MakeSampler& make);

}  // namespace matiz::glsl
