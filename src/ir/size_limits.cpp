#include "ir/size_limits.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/limits.hpp"
#include "ir/layout.hpp"

namespace matiz::ir {
namespace {

class NestingChecker {
 public:
  explicit NestingChecker(const Module& module)
      : module_(module), heights_(module.functions.size()) {}

  /// The most blocks that are open from `block` on, with `open` of them around it.
  uint32_t heightOf(BlockId block, uint32_t open, const Span& span) {
    require(open + 1, span);
    uint32_t below = 0;
    for (const ValueId id : module_[block].instructions) {
      const Instruction& instruction = module_[id];
      for (const BlockId nested : instruction.blocks) {
        below = std::max(below, heightOf(nested, open + 1, instruction.span));
      }
      if (instruction.op != Op::Call) continue;
      uint32_t& callee = heights_[instruction.callee().index];
      if (callee == 0) {
        callee = heightOf(module_[instruction.callee()].body, open + 1, instruction.span);
      }
      require(open + 1 + callee, instruction.span);
      below = std::max(below, callee);
    }
    return below + 1;
  }

 private:
  void require(uint32_t open, const Span& span) const {
    if (open <= limits::kNestingThroughCalls) return;
    throw module_.sources.error(
        span, fmt::format("calls and the statements around them are nested more than {} deep",
                          limits::kNestingThroughCalls));
  }

  const Module& module_;
  std::vector<uint32_t> heights_;  ///< By function; 0 until it is known.
};

}  // namespace

void refuseOperationCount(const Module& module, const Span& span) {
  throw module.sources.error(
      span, fmt::format("the shader has more than {} operations", limits::kOperations));
}

void spendScalars(const Module& module, const Constant& value, const Span& span, size_t& spent) {
  constexpr size_t kLargestMatrix = 16;
  if (value.scalars.size() <= kLargestMatrix) return;
  spent += value.scalars.size();
  if (spent <= limits::kConstantScalars) return;
  throw module.sources.error(
      span, fmt::format("the shader's constant arrays and structs hold more than {} numbers",
                        limits::kConstantScalars));
}

void checkNestingThroughCalls(const Module& module, FunctionId root) {
  if (module.blocks.size() <= limits::kNestingThroughCalls) return;
  NestingChecker(module).heightOf(module[root].body, 0, module[root].span);
}

void checkBufferFields(const Module& module) {
  uint64_t fields = 0;
  for (const GlobalId id : module.globals.ids()) {
    const Global& global = module[id];
    if (global.space != AddressSpace::Uniform && global.space != AddressSpace::Storage) continue;
    fields += listedFieldCount(module, id);
    if (fields <= limits::kBufferFields) continue;
    throw module.sources.error(
        module[global.value].span,
        fmt::format("the shader's buffers have more than {} fields", limits::kBufferFields));
  }
}

}  // namespace matiz::ir
