#pragma once

#include <functional>

#include "glsl/qualifiers.hpp"

namespace matiz::glsl {

/// Declares a uniform outside a block. If the program has one of that name, this is the same one.
Symbol& declareUniform(Context& context, const Declarator& declarator);

/// Adds a global like `global`, at the next binding unless it is a loose uniform.
ir::Global& addBoundGlobal(Context& context, const Declarator& declarator, ir::Global global);

/// Makes the texture and the sampler for one of GLSL's samplers, which is named by its path. Of
/// a separate texture or sampler, the other's type is none.
using MakeSampler = std::function<Resource(const Declarator& texture, TypeId samplerType)>;

/// Adds each sampler inside `whole` to Linkage::resources, and says where they start.
uint32_t addSamplers(Context& context, const Declarator& whole, const MakeSampler& make);

}  // namespace matiz::glsl
