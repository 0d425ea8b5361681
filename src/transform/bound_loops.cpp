#include "transform/bound_loops.hpp"

#include <utility>

#include "ir/rewrite.hpp"
#include "transform/entry_point.hpp"

namespace matiz::transform {

using namespace ir;

BoundLoops boundLoops(Module& module, EntryPoint& entry, uint32_t limit) {
  BoundLoops result{.culprit = module.addGlobal("culprit", {.type = kUint})};
  const ValueId allRounds = module[module.addGlobal("allRounds", {.type = kUint})].value;
  const GlobalId mostRounds = module.addGlobal("mostRounds", {.type = kUint});

  const auto guardBody = [&](const Builder& b, ValueId rounds) {
    const Builder stop = b.inside(
        b.branch(b.op(Op::GreaterEqual, {b.load(allRounds), b.number(kUint, limit)})), kThen);
    const ValueId isLongest = stop.op(Op::GreaterEqual, {stop.load(rounds), stop.load(mostRounds)});
    const Builder blame = stop.inside(stop.branch(isLongest), kThen);
    blame.store(mostRounds, blame.load(rounds));
    blame.store(result.culprit, b.number(kUint, static_cast<double>(result.loops.size())));
    stop.jump(Op::Break);
    for (const ValueId counter : {allRounds, rounds}) {
      b.store(counter, b.op(Op::Add, {b.load(counter), b.number(kUint, 1)}));
    }
  };

  rewriteReachable(module, entry.function, [&](const Builder& b, ValueId id) {
    if (module[id].op == Op::Discard) {
      const ValueId isClear = b.op(Op::Equal, {b.load(result.culprit), b.zero(kUint)});
      return b.inside(b.branch(isClear), kThen).keep(id);
    }
    if (module[id].op == Op::Loop) {
      result.loops.push_back(module[id].span);
      const Builder body = b.inside(id, kBody);
      const std::vector<ValueId> original = std::exchange(module[body.block()].instructions, {});
      guardBody(body, b.variable("rounds", kUint, b.zero(kUint)));
      for (const ValueId instruction : original) body.keep(instruction);
    }
    return b.keep(id);
  });

  // A loop that only a Return could leave now has another way out.
  restoreReturns(module, entry.function);
  return result;
}

}  // namespace matiz::transform
