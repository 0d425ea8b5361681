#pragma once

#include "ir/module.hpp"

namespace matiz::wgsl {

/// Tint counts each `else if` as one more level of nesting. This cuts a long chain into short ones
/// that follow each other, each entered only if the one before it matched nothing.
void cutChains(ir::Module& module);

}  // namespace matiz::wgsl
