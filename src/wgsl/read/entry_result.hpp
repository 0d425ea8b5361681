#pragma once

#include "ir/module.hpp"

namespace matiz::wgsl::reading {

/// Turns each Return of the entry point's result into stores to its outputs. A struct that is only
/// filled in and returned, as in `var out: Output; ... return out;`, goes altogether.
void storeResultInOutputs(ir::Module& module, const ir::EntryPoint& entry);

}  // namespace matiz::wgsl::reading
