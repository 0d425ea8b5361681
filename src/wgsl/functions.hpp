#pragma once

#include <string>
#include <vector>

#include "wgsl/symbols.hpp"

namespace matiz::wgsl {

/// Appends the declaration of `function`, and names its locals. `isNamedConstant` has a flag for
/// each value, set for those written as a `const`.
void writeFunction(const ir::Module& module, const emit::Inlining& inlining, Symbols& symbols,
                   std::vector<bool>& isNamedConstant, ir::FunctionId function, std::string& text);

}  // namespace matiz::wgsl
