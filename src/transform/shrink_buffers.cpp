#include "transform/shrink_buffers.hpp"

#include <set>

#include "analysis/effects.hpp"
#include "analysis/slice.hpp"
#include "ir/rewrite.hpp"
#include "ir/walk.hpp"

namespace matiz::transform {

using namespace ir;

bool shrinkBuffers(Module& module, EntryPoint& entry, uint32_t shift) {
  constexpr uint32_t kLongArray = 1024;
  const analysis::Slice live = analysis::liveSlice(module, entry);
  std::set<ValueId> read;
  walkReachable(module, entry.function, [&](ValueId id) {
    if (module[id].op == Op::Load && live.contains(id) && analysis::readsMemory(module, id)) {
      read.insert(rootOf(module, module[id].operands[0]));
    }
  });

  bool changed = false;
  rewriteReachable(module, entry.function, [&](const Builder& b, ValueId id) {
    Instruction& index = module[id];
    if (index.op != Op::Index || !read.contains(rootOf(module, id))) return b.keep(id);
    const Type& array = module[module.typeOf(index.operands[0]).element];
    const bool isLong = array.count == 0 || array.count >= kLongArray;
    if (isLong && module[array.element].kind != TypeKind::Atomic) {
      index.operands[1] = b.op(Op::ShiftRight, {index.operands[1], b.number(kUint, shift)});
      changed = true;
    }
    return b.keep(id);
  });
  return changed;
}

}  // namespace matiz::transform
