#pragma once

// Vulkan's textures and samplers, which are declared apart and joined where they are read.

#include "glsl/calls.hpp"

namespace matiz::glsl {

/// `sampler2D(texture, sampler)`, where `type` is the `sampler2D`.
Operand combineSampler(Context& context, TypeId type, const CallSite& call);

/// Fixes the type of a texture or sampler. Vulkan leaves it to the use whether they compare depths,
/// and WebGPU to the declaration, so the first use decides.
void settleHandle(Context& context, ValueId handle, TypeId type, const Span& use);

}  // namespace matiz::glsl
