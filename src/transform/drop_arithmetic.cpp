#include "transform/drop_arithmetic.hpp"

#include <optional>
#include <set>

#include "analysis/effects.hpp"
#include "analysis/slice.hpp"
#include "ir/rewrite.hpp"
#include "ir/walk.hpp"
#include "transform/checksum.hpp"
#include "transform/drop_reads.hpp"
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

/// The buffer, workgroup variable or texture that an instruction loads or stores. A function that
/// is given a pointer may reach any, so its parameter stands for them all, as no id.
std::optional<ValueId> sharedMemoryOf(const Module& module, const Instruction& access) {
  const bool isAccess = access.op == Op::Load || access.op == Op::Store ||
                        access.op == Op::TextureLoad || access.op == Op::TextureStore ||
                        access.op == Op::WorkgroupUniformLoad;
  if (!isAccess) return std::nullopt;
  const Type& type = module.typeOf(access.operands[0]);
  if (!type.isHandle() && type.space != AddressSpace::Storage &&
      type.space != AddressSpace::Workgroup) {
    return std::nullopt;
  }
  const ValueId root = rootOf(module, access.operands[0]);
  return module[root].op == Op::Global ? root : ValueId{};
}

class ArithmeticDropper {
 public:
  ArithmeticDropper(Module& module, EntryPoint& entry)
      : module_(module), entry_(entry), live_(analysis::liveSlice(module, entry)) {}

  void run() {
    Slice kept = keptSlice();
    while (findExactMemory(kept)) kept = keptSlice();

    const Checksum checksum(module_);
    const EntryPoint original = entry_;
    const Builder wrapper = replaceEntryFunction(module_, entry_);
    checksum.addInputs(wrapper, original, live_);
    wrapper.call(original.function);
    checksum.writeColors(wrapper, entry_);
    if (entry_.stage == Stage::Compute) checksum.keepAlive(wrapper, entry_);

    rewriteReachable(module_, original.function, [&](const Builder& builder, ValueId id) {
      Instruction& instruction = module_[id];
      if (!kept.contains(id) && instruction.op != Op::Yield) {
        return placeholder(builder, instruction.type);
      }
      if (storesAnyValue(id)) {
        instruction.operands.back() =
            checksum.as(builder, module_[instruction.operands.back()].type);
      }
      builder.keep(id);
      if (isLiveRead(id)) checksum.add(builder, id, live_.demand(id));
      return id;
    });
    // A function whose result nothing needs may have lost its Returns.
    restoreReturns(module_, original.function);
  }

 private:
  bool isLiveRead(ValueId id) const {
    return live_.contains(id) && analysis::readsMemory(module_, id);
  }

  /// Whether this stores where nothing that is kept depends on the value.
  bool storesAnyValue(ValueId id) const {
    const Instruction& store = module_[id];
    if (store.op != Op::Store && store.op != Op::TextureStore) return false;
    const std::optional<ValueId> memory = sharedMemoryOf(module_, store);
    if (!memory || exact_.contains(ValueId{})) return false;
    return *memory ? !exact_.contains(*memory) : exact_.empty();
  }

  Slice keptSlice() const {
    const auto isRoot = [&](ValueId id) {
      const bool isIdle = storesAnyValue(id) &&
                          module_.typeOf(module_[id].operands[0]).space == AddressSpace::Workgroup;
      return isLiveRead(id) || (analysis::hasOutsideEffect(module_, id) && !isIdle);
    };
    analysis::SliceGoal goal{entry_.outputs, isRoot,
                             [&](ValueId id) { return storesAnyValue(id); }};
    std::erase_if(goal.outputs, [&](GlobalId output) { return isColor(module_, output); });
    return analysis::slice(module_, entry_.function, goal);
  }

  /// Adds the memory whose contents `kept` depends on. Returns whether any was new.
  bool findExactMemory(const Slice& kept) {
    const size_t before = exact_.size();
    walkReachable(module_, entry_.function, [&](ValueId id) {
      const std::optional<ValueId> memory = sharedMemoryOf(module_, module_[id]);
      if (memory && kept.demand(id) != 0) exact_.insert(*memory);
    });
    return exact_.size() > before;
  }

  Module& module_;
  EntryPoint& entry_;
  Slice live_;
  std::set<ValueId> exact_;
};

}  // namespace

void dropArithmetic(Module& module, EntryPoint& entry) {
  ArithmeticDropper(module, entry).run();
}

void dropShading(Module& module, EntryPoint& entry) {
  if (entry.stage == Stage::Compute) {
    dropReads(module, entry);
    dropArithmetic(module, entry);
    return;
  }
  const Slice live = analysis::liveSlice(module, entry);
  const Checksum checksum(module);
  const EntryPoint original = entry;
  std::erase_if(entry.outputs, [&](GlobalId output) { return !isColor(module, output); });
  const Builder body = replaceEntryFunction(module, entry);
  checksum.addInputs(body, original, live);
  checksum.writeColors(body, entry);
}

}  // namespace matiz::transform
