#pragma once

#include "glsl/qualifiers.hpp"

namespace matiz::glsl {

/// Declares an attribute, a varying or a fragment output. A matrix, array or struct is a private
/// variable, which the entry point fills from or empties into one global for each location.
Symbol& declareStageVariable(Context& context, const Qualifiers& qualifiers,
                             const Declarator& declarator);

/// Reads an `in` or `out` block from its name on. Each member becomes a varying of its own.
void parseInterfaceBlock(Context& context, const Qualifiers& qualifiers);
/// Reads a `gl_` variable that is declared again, from its type on.
void parseRedeclaration(Context& context, const Qualifiers& qualifiers);

/// Reads the names in `invariant a, b;`.
void parseInvariantNames(Context& context);

/// Adds the copies between private variables and their locations to the prologue and epilogue.
void copySplitVariables(Context& context);

}  // namespace matiz::glsl
