#include "analysis/idle_depth.hpp"

#include <algorithm>

#include "analysis/data_flow.hpp"
#include "analysis/slice.hpp"
#include "ir/walk.hpp"

namespace matiz::analysis {
namespace {

bool isOwnDepth(const ir::Module& module, const DataFlow& flow, ir::ValueId id) {
  const ir::Instruction& pick = module[flow.definition(id)];
  if (pick.op != ir::Op::Swizzle || pick.swizzle() != ir::Swizzle{2}) return false;
  const ir::Instruction& source = module[flow.definition(pick.operands[0])];
  return source.op == ir::Op::Global &&
         module[source.global()].io.builtin == ir::BuiltinValue::FragCoord;
}

}  // namespace

ir::ValueId findIdleDepthWrite(const ir::Module& module, const ir::EntryPoint& entry,
                               ir::GlobalId depth) {
  const Slice live = liveSlice(module, entry);
  const DataFlow flow(module, entry.function);
  ir::ValueId write;
  bool areIdle = true;
  ir::walkReachable(module, entry.function, [&](ir::ValueId id) {
    const ir::Operands& operands = module[id].operands;
    if (!live.contains(id) || std::ranges::count(operands, module[depth].value) == 0) return;
    areIdle = areIdle && module[id].op == ir::Op::Store && isOwnDepth(module, flow, operands[1]);
    write = id;
  });
  return areIdle ? write : ir::ValueId();
}

}  // namespace matiz::analysis
