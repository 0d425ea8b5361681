#include "emit/loop_shape.hpp"

#include <algorithm>

namespace matiz::emit {

using namespace ir;

LoopShape shapeOf(const Module& module, const Inlining& inlining, ValueId loop, bool hasComma) {
  const std::vector<BlockId>& blocks = module[loop].blocks;
  const auto isSimple = [&](ValueId id) {
    return module[id].op == Op::Store || module[id].op == Op::Call;
  };
  // WebGL has no comma after a void call or an aggregate.
  const auto takesComma = [&](ValueId id) {
    return hasComma && module[id].op == Op::Store &&
           module.typeOf(module[id].operands[1]).isScalarOrVector();
  };
  LoopShape shape{.before = inlining.statementsOf(blocks[kSetup])};

  const std::vector<ValueId> step = inlining.statementsOf(blocks[kStep]);
  if (step.size() == 1 ? !isSimple(step[0]) : !std::ranges::all_of(step, takesComma)) {
    shape.hasLongStep = true;
    return shape;
  }
  shape.updates = step;

  const ValueId condition = module.yieldOf(blocks[kTest]);
  shape.hasLongTest = inlining.statementsOf(blocks[kTest]).size() > (condition ? 1 : 0);
  if (!shape.hasLongTest) shape.condition = condition;

  if (!shape.before.empty()) {
    const ValueId last = shape.before.back();
    if (module[last].op == Op::Variable || isSimple(last)) {
      shape.initializer = last;
      shape.before.pop_back();
    }
  }
  return shape;
}

}  // namespace matiz::emit
