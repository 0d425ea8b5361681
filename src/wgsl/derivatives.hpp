#pragma once

#include <vector>

#include "ir/module.hpp"

namespace matiz::wgsl {

/// Whether a derivative, or a sample that takes one, runs under some condition. WGSL refuses that
/// unless it can prove the condition uniform, or is told not to look.
bool hasConditionalDerivatives(const ir::Module& module,
                               const std::vector<ir::FunctionId>& calleesFirst);

}  // namespace matiz::wgsl
