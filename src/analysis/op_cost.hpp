#pragma once

#include <cstdint>

#include "ir/module.hpp"

namespace matiz::analysis {

/// The work of one instruction for one invocation, without that of its blocks or its callee.
struct OpCost {
  /// In multiply-adds; a sine or a reciprocal counts as several.
  uint32_t operations = 0;
  /// Floating-point operations, as data sheets count them: a multiply-add is two.
  uint32_t flops = 0;
  /// Texture fetches, and loads from a storage buffer.
  uint32_t reads = 0;
};

OpCost costOf(const ir::Module& module, ir::ValueId id);

}  // namespace matiz::analysis
