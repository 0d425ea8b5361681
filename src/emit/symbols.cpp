#include "emit/symbols.hpp"

#include <algorithm>

#include "ir/walk.hpp"

namespace matiz::emit {

using namespace ir;

Symbols::Symbols(const Module& module, const Inlining& inlining)
    : module_(module),
      inlining_(inlining),
      references_(module.functions.size()),
      functionNames_(module.functions.size()),
      typeNames_(module.types.size()),
      members_(module.types),
      isFunctionAdded_(module.functions.size()),
      isTypeAdded_(module.types.size()),
      isRootValue_(module.instructions.size()),
      valueNames_(module.instructions.size(), names_.emplace()) {
  for (const ValueId id : module[module.root].instructions) isRootValue_[id.index] = 1;
}

const std::string& Symbols::operator[](TypeId id) const {
  std::string& name = typeNames_[id.index];
  if (name.empty()) name = spell(id);
  return name;
}

const std::vector<std::string>& Symbols::memberNames(TypeId structure) const {
  std::vector<std::string>& names = memberNames_[structure];
  if (names.empty()) names = nameMembers(module_[structure]);
  return names;
}

std::string Symbols::writtenPath(TypeId type, std::string_view path) const {
  std::string written;
  while (!path.empty()) {
    std::string_view step = path.substr(0, path.find_first_of(".[", 1));
    path.remove_prefix(step.size());
    if (step[0] == '[') {
      written.append(step).append(afterIndex(module_[type]));
      type = module_[type].element;
      continue;
    }
    if (step[0] == '.') {
      written += '.';
      step.remove_prefix(1);
    }
    const std::optional<uint32_t> member = members_.find(type, step);
    if (!member) return written.append(step).append(path);
    written += memberNames(type)[*member];
    type = module_[type].members[*member].type;
  }
  return written;
}

void Symbols::collect(ValueId id, References& references) {
  if (inlining_[id].placement == Placement::Dropped) return;
  const Instruction& instruction = module_[id];
  if (const std::string_view name = builtinOf(id); !name.empty()) references.builtins.insert(name);
  if (instruction.op == Op::Call) references.callees.insert(instruction.callee());
  addType(instruction.type);
  for (const ValueId operand : instruction.operands) {
    if (isRootValue_[operand.index] != 0) references.rootValues.insert(operand);
    addType(module_[operand].type);
  }
}

void Symbols::addFunctions(const std::vector<FunctionId>& calleesFirst) {
  for (const FunctionId id : calleesFirst) {
    if (isFunctionAdded_[id.index]) continue;
    isFunctionAdded_[id.index] = true;
    functions_.push_back(id);
    addType(module_[id].result);
    for (const ValueId parameter : module_[id].parameters) addType(module_[parameter].type);
    walk(module_, module_[id].body, [&](ValueId value) { collect(value, references_[id.index]); });
  }
}

void Symbols::addNewType(TypeId id) {
  isTypeAdded_[id.index] = 1;
  const Type& type = module_[id];
  addType(type.element);
  for (const Member& member : type.members) addType(member.type);
  types_.push_back(id);
}

HashSet<std::string_view> Symbols::namesUsedBy(FunctionId function) const {
  const References& references = references_[function.index];
  HashSet<std::string_view> names = references.builtins;
  for (const ValueId value : references.rootValues) {
    if (!(*this)[value].empty()) names.insert((*this)[value]);
  }
  for (const FunctionId callee : references.callees) names.insert((*this)[callee]);
  return names;
}

}  // namespace matiz::emit
