#pragma once

// The limits of base/limits.hpp that are counted in IR, where a short text can grow large.
// Each function throws an input error at the place that passes its limit.

#include "ir/module.hpp"

namespace matiz::ir {

[[noreturn]] void refuseOperationCount(const Module& module, const Span& span);

/// Adds the scalars of `value` to `spent`, if it is larger than a matrix.
void spendScalars(const Module& module, const Constant& value, const Span& span, size_t& spent);

/// Passes recurse through blocks and calls together. No function may call itself.
void checkNestingThroughCalls(const Module& module, FunctionId root);

void checkBufferFields(const Module& module);

}  // namespace matiz::ir
