#include "transform/drop_arithmetic.hpp"

#include "analysis/slice.hpp"
#include "ir/rewrite.hpp"
#include "transform/checksum.hpp"
#include "transform/entry_point.hpp"

namespace matiz::transform {
namespace {

using namespace ir;
using analysis::Slice;

bool isColor(const Module& module, GlobalId output) {
  return module[output].io.builtin == BuiltinValue::None;
}

/// What stands in for a dropped instruction where a kept one names it but does not depend on it.
ValueId placeholder(const Builder& builder, TypeId type) {
  const TypeKind kind = builder.module()[type].kind;
  return kind == TypeKind::Void || kind == TypeKind::Pointer ? ValueId{} : builder.zero(type);
}

}  // namespace

void dropArithmetic(Module& module, EntryPoint& entry) {
  const Slice live = analysis::liveSlice(module, entry);
  const auto isLiveRead = [&](ValueId id) {
    return live.contains(id) && analysis::readsMemory(module, id);
  };
  analysis::SliceGoal goal{entry.outputs, [&](ValueId id) {
                             return isLiveRead(id) || analysis::hasOutsideEffect(module, id);
                           }};
  std::erase_if(goal.outputs, [&](GlobalId output) { return isColor(module, output); });
  const Slice kept = analysis::slice(module, entry.function, goal);

  const Checksum checksum(module);
  const EntryPoint original = entry;
  const Builder wrapper = replaceEntryFunction(module, entry);
  checksum.addInputs(wrapper, original, live);
  wrapper.call(original.function);
  checksum.writeColors(wrapper, entry);

  rewriteReachable(module, original.function, [&](const Builder& builder, ValueId id) {
    if (!kept.contains(id) && module[id].op != Op::Yield) {
      return placeholder(builder, module[id].type);
    }
    builder.keep(id);
    if (isLiveRead(id)) checksum.add(builder, id, live.demand(id));
    return id;
  });
  // A function whose result nothing needs may have lost its Returns.
  restoreReturns(module, original.function);
}

void dropShading(Module& module, EntryPoint& entry) {
  const Slice live = analysis::liveSlice(module, entry);
  const Checksum checksum(module);
  const EntryPoint original = entry;
  std::erase_if(entry.outputs, [&](GlobalId output) { return !isColor(module, output); });
  const Builder body = replaceEntryFunction(module, entry);
  checksum.addInputs(body, original, live);
  checksum.writeColors(body, entry);
}

}  // namespace matiz::transform
