#include "ir/module.hpp"

#include <utility>

#include "base/limits.hpp"
#include "ir/size_limits.hpp"

namespace matiz::ir {

std::string_view stageName(Stage stage) {
  constexpr std::string_view kNames[] = {"vertex", "fragment", "compute"};
  return kNames[static_cast<size_t>(stage)];
}

ValueId Module::yieldOf(BlockId block) const {
  const std::vector<ValueId>& list = blocks[block].instructions;
  if (list.empty() || instructions[list.back()].op != Op::Yield) return {};
  return instructions[list.back()].operands[0];
}

ValueId Module::constant(Constant value, const Span& use) {
  spendScalars(*this, value, use, spentScalars_);
  uint64_t hash = value.type.index;
  for (const Scalar scalar : value.scalars) {
    hash = std::rotl(hash * 0x9E3779B97F4A7C15, 23) ^ scalar.bits;
  }
  const auto isEqual = [&](ValueId id) { return *asConstant(id) == value; };
  if (const ValueId known = constantsByHash_.find(hash, isEqual)) return known;
  const TypeId type = value.type;
  const uint32_t index = constants_.add(std::move(value)).index;
  return constantsByHash_.add(
      hash, instructions.add({.op = Op::Constant, .type = type, .immediate = index}));
}

GlobalId Module::addGlobal(std::string name, Global global, ValueId initial, Span span) {
  if (instructions.size() >= limits::kOperations) refuseOperationCount(*this, span);
  const bool isHandle = global.space == AddressSpace::Handle;
  global.value = instructions.add({
      .op = Op::Global,
      .type = isHandle ? global.type : types.pointer(global.space, global.type, global.access),
      .immediate = globals.size(),
      .name = std::move(name),
      .span = span,
  });
  if (initial) instructions[global.value].operands = {initial};
  blocks[root].instructions.push_back(global.value);
  return globals.add(global);
}

FunctionId Module::addFunction(std::string name, TypeId result, Span span) {
  const BlockId body = blocks.add({});
  return functions.add({.name = std::move(name), .result = result, .body = body, .span = span});
}

ValueId Module::addParameter(FunctionId function, std::string name, TypeId type, Span span) {
  if (instructions.size() >= limits::kOperations) refuseOperationCount(*this, span);
  const ValueId parameter =
      instructions.add({.op = Op::Parameter, .type = type, .name = std::move(name), .span = span});
  functions[function].parameters.push_back(parameter);
  return parameter;
}

const EntryPoint* Module::findEntryPoint(Stage stage, std::string_view name) const {
  for (const EntryPoint& entry : entryPoints) {
    if (entry.stage == stage && (name.empty() || entry.name == name)) return &entry;
  }
  return nullptr;
}

EntryPoint* Module::findEntryPoint(Stage stage, std::string_view name) {
  return const_cast<EntryPoint*>(std::as_const(*this).findEntryPoint(stage, name));
}

}  // namespace matiz::ir
