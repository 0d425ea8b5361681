#pragma once

#include <span>

#include "ir/op.hpp"
#include "ir/type.hpp"

namespace matiz::ir {

/// What `op` gives for operands of exactly these types, or no id if it does not take them.
/// Covers the rows with a signature, MatrixProduct, Transpose, ArrayLength, atomics and barriers.
TypeId resultType(const Types& types, Op op, std::span<const TypeId> operands);

/// What a texture operation gives.
TypeId textureResultType(Op op, const TextureType& texture);

}  // namespace matiz::ir
