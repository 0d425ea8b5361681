#pragma once

// What Shadertoy puts around a `mainImage` shader. It is built as IR rather than added as text, so
// the user's lines keep their numbers.

#include <span>

#include "glsl/operand.hpp"

namespace matiz::glsl {

/// Declares `iTime` and the rest in the current scope, but for those that `tokens` declare as
/// uniforms of another type.
void declareShadertoyInputs(Context& context, std::span<const Token> tokens);

/// Whether `operand` is a channel not yet used, and could be a `sampler`.
bool canSettleChannel(const Context& context, const Operand& operand, TypeId sampler);
/// Makes it so where that holds, and otherwise does nothing.
void settleChannel(Context& context, Operand& operand, TypeId sampler);

/// Adds a function that calls the user's `mainImage` and writes the fragment's colour.
ir::FunctionId wrapMainImage(Context& context, const Signature& mainImage);

}  // namespace matiz::glsl
