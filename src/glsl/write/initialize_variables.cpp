#include "glsl/write/initialize_variables.hpp"

#include <algorithm>

#include "glsl/write/pointer_uses.hpp"
#include "ir/evaluate.hpp"
#include "ir/rewrite_where.hpp"
#include "ir/walk.hpp"

namespace matiz::glsl::writing {
namespace {

using namespace ir;

/// A longer array is cleared by a loop, since a constructor would list each element.
constexpr uint32_t kMostListedZeros = 8;

bool holdsLongArray(const Module& module, TypeId id) {
  const Type& type = module[id];
  if (type.kind == TypeKind::Array) {
    return type.count > kMostListedZeros || holdsLongArray(module, type.element);
  }
  return std::ranges::any_of(
      type.members, [&](const Member& member) { return holdsLongArray(module, member.type); });
}

void clear(const Builder& builder, ValueId pointer) {
  const Module& module = builder.module();
  const TypeId id = module.typeOf(pointer).element;
  const Type& type = module[id];
  if (!holdsLongArray(module, id)) {
    builder.store(pointer, builder.zero(id));
    return;
  }
  for (uint32_t i = 0; i < type.members.size(); ++i) clear(builder, builder.member(pointer, i));
  if (type.kind != TypeKind::Array) return;

  const ValueId loop = builder.loop();
  const ValueId counter = builder.inside(loop, kSetup).variable("i", kInt, builder.zero(kInt));
  const Builder test = builder.inside(loop, kTest);
  test.jump(Op::Yield, test.op(Op::Less, {test.load(counter), test.number(kInt, type.count)}));
  const Builder body = builder.inside(loop, kBody);
  clear(body, body.index(pointer, body.load(counter)));
  const Builder step = builder.inside(loop, kStep);
  step.store(counter, step.op(Op::Add, {step.load(counter), step.number(kInt, 1)}));
}

/// Gives a Variable or Global that starts as zero that value, unless it needs a loop instead.
bool needsClearing(Module& module, ValueId variable) {
  Operands& initial = module[variable].operands;
  const TypeId type = module.typeOf(variable).element;
  if (!holdsLongArray(module, type)) {
    if (initial.empty()) initial = {Builder(module, module.root).zero(type)};
    return false;
  }
  const Constant* known = initial.empty() ? nullptr : module.asConstant(initial[0]);
  if (known != nullptr &&
      std::ranges::count(known->scalars, Scalar{}) == std::ssize(known->scalars)) {
    initial.clear();
  }
  return initial.empty();
}

/// Adds to `stored` the globals whose initial value the entry point now stores.
void initializeGlobals(Module& module, const EntryPoint& entry, std::vector<ValueId>& stored) {
  const Builder start(module, module.blocks.add({}));
  const auto storeInitial = [&](ValueId global) {
    start.store(global, module[global].operands[0]);
    stored.push_back(global);
  };
  Folder folder(module);
  for (const GlobalId id : usedGlobals(module, entry.function)) {
    const ValueId global = module[id].value;
    if (module[id].space != AddressSpace::Private) continue;
    if (needsClearing(module, global)) {
      clear(start, global);
    } else if (folder.fold(module[global].operands[0]) == nullptr) {
      storeInitial(global);
    }
  }
  PointerUses uses(module);
  for (const GlobalId id : entry.outputs) {
    const ValueId output = module[id].value;
    if (!module[output].operands.empty()) {
      storeInitial(output);
    } else if (uses.direction(entry.function, output) != Direction::Out) {
      clear(start, output);
    }
  }
  const std::vector<ValueId>& prologue = module[start.block()].instructions;
  std::vector<ValueId>& body = module[module[entry.function].body].instructions;
  body.insert(body.begin(), prologue.begin(), prologue.end());
}

}  // namespace

void initializeVariables(Module& module) {
  const auto mayStartAsZero = [&](const Instruction& instruction) {
    return instruction.op == Op::Variable &&
           (instruction.operands.empty() ||
            holdsLongArray(module, module[instruction.type].element));
  };
  rewriteWhere(module, mayStartAsZero, [&](const Builder& builder, ValueId id) {
    builder.keep(id);
    if (needsClearing(module, id)) clear(builder, id);
    return id;
  });

  std::vector<ValueId> stored;
  for (const EntryPoint& entry : module.entryPoints) initializeGlobals(module, entry, stored);
  for (const ValueId global : stored) module[global].operands.clear();
}

}  // namespace matiz::glsl::writing
