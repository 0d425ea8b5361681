#pragma once

#include "glsl/operand.hpp"

namespace matiz::glsl {

/// Reads one declaration or function outside all functions.
void parseGlobalDeclaration(Context& context);

/// Whether the statement at the cursor is a declaration.
bool atDeclaration(const Context& context);
/// With its semicolon.
void parseLocalDeclaration(Context& context);

/// A loop's `bool b = ...`. The variable goes into `setup`, and is assigned in the current block.
Operand parseConditionDeclaration(Context& context, BlockId setup);

}  // namespace matiz::glsl
