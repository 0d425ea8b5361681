#pragma once

#include <functional>

#include "analysis/slice.hpp"

namespace matiz::analysis {

/// The bit for part number `index`.
Parts partBit(uint64_t index);

/// For an instruction that only computes, tells `use` which parts of each operand are needed to
/// get the `demand` parts of its result.
void demandOperands(const ir::Module& module, const ir::Instruction& instruction, Parts demand,
                    const std::function<void(ir::ValueId, Parts)>& use);

}  // namespace matiz::analysis
