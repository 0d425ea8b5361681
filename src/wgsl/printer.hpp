#pragma once

#include <string>

#include "wgsl/symbols.hpp"

namespace matiz::wgsl {

/// The text of a module that the passes of this folder have made legal.
std::string print(const ir::Module& module, const emit::Inlining& inlining, Symbols& symbols);

}  // namespace matiz::wgsl
