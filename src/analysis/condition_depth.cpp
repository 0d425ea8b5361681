#include "analysis/condition_depth.hpp"

#include "ir/walk.hpp"

namespace matiz::analysis {
namespace {

class ConditionCounter {
 public:
  explicit ConditionCounter(const ir::Module& module)
      : module_(module), byFunction_(module.functions.size()) {}

  ConditionDepth depthOf(ir::FunctionId root) {
    for (const ir::FunctionId function : ir::reachableFunctions(module_, root)) {
      byFunction_[function.index] = nestOf(module_[function].body).depth;
    }
    return byFunction_[root.index];
  }

 private:
  /// The depth of some code, and the jumps that may leave it.
  struct Nest {
    ConditionDepth depth;
    bool breaks = false;
    bool continues = false;
    bool returns = false;

    bool jumps() const { return breaks || continues || returns; }

    void add(const Nest& part, uint32_t open) {
      if (part.depth.branch && open + part.depth.conditions > depth.conditions) {
        depth = {open + part.depth.conditions, part.depth.branch};
      }
      breaks |= part.breaks;
      continues |= part.continues;
      returns |= part.returns;
    }
  };

  Nest nestOf(ir::BlockId block) const {
    Nest nest;
    uint32_t open = 0;
    for (const ir::ValueId id : module_[block].instructions) {
      const Nest part = nestOf(id);
      nest.add(part, open);
      if (part.jumps()) ++open;
    }
    return nest;
  }

  Nest nestOf(ir::ValueId id) const {
    using ir::Op;
    const ir::Instruction& instruction = module_[id];
    const Op op = instruction.op;
    if (op == Op::Call) return {byFunction_[instruction.callee().index]};
    Nest nest{{}, op == Op::Break, op == Op::Continue, op == Op::Return};
    uint32_t open = op == Op::If ? 1 : 0;
    for (const ir::BlockId block : instruction.blocks) {
      if (op == Op::Switch) ++open;
      nest.add({{0, id}}, open);
      nest.add(nestOf(block), open);
    }
    if (op == Op::Switch || op == Op::Loop) nest.breaks = false;
    if (op == Op::Loop) nest.continues = false;
    return nest;
  }

  const ir::Module& module_;
  std::vector<ConditionDepth> byFunction_;
};

}  // namespace

ConditionDepth conditionDepth(const ir::Module& module, const ir::EntryPoint& entry) {
  return ConditionCounter(module).depthOf(entry.function);
}

}  // namespace matiz::analysis
