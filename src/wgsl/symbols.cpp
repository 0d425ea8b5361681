#include "wgsl/symbols.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "ir/walk.hpp"
#include "wgsl/spelling.hpp"

namespace matiz::wgsl {

using namespace ir;
using emit::Placement;

namespace {

/// `gl_FragCoord` is `fragCoord`.
std::string memberName(std::string name) {
  if (!name.starts_with("gl_") || name.size() == 3) return name;
  name[3] = static_cast<char>(std::tolower(static_cast<unsigned char>(name[3])));
  return name.substr(3);
}

}  // namespace

Symbols::Symbols(const Module& module, const emit::Inlining& inlining)
    : module_(module),
      inlining_(inlining),
      functions_(reachableFunctions(module)),
      isEntryLocal_(module.globals.size()),
      isRootValue_(module.instructions.size()),
      isTypeAdded_(module.types.size()),
      references_(module.functions.size()),
      valueNames_(module.instructions.size()),
      functionNames_(module.functions.size()),
      typeNames_(module.types.size()) {
  for (const ValueId id : module[module.root].instructions) isRootValue_[id.index] = true;
  for (const GlobalId id : module.globals.ids()) {
    const AddressSpace space = module[id].space;
    isEntryLocal_[id.index] = space == AddressSpace::Input || space == AddressSpace::Output;
  }
  collect(module.root);
  for (const FunctionId id : functions_) {
    addType(module[id].result);
    for (const ValueId parameter : module[id].parameters) addType(module[parameter].type);
    references_[id.index] = collect(module[id].body);
    if (std::ranges::count(module.entryPoints, id, &EntryPoint::function) != 0) continue;
    for (const ValueId value : references_[id.index].rootValues) {
      if (module[value].op == Op::Global) isEntryLocal_[module[value].global().index] = false;
    }
  }
  for (const EntryPoint& point : module.entryPoints) addEntry(point);
  nameAll();
}

Symbols::References Symbols::collect(BlockId block) {
  References references;
  walk(module_, block, [&](ValueId id) {
    if (inlining_[id].placement == Placement::Dropped) return;
    const Instruction& instruction = module_[id];
    const Op op = inlining_[id].choice == emit::Choice::Select ? Op::Select : instruction.op;
    if (!info(op).wgsl.empty()) references.builtins.insert(info(op).wgsl);
    if (op == Op::Call) references.callees.insert(instruction.callee());
    addType(instruction.type);
    for (const ValueId operand : instruction.operands) {
      if (isRootValue_[operand.index]) references.rootValues.insert(operand);
      addType(module_[operand].type);
    }
  });
  builtins_.insert(references.builtins.begin(), references.builtins.end());
  return references;
}

void Symbols::addType(TypeId id) {
  if (!id || isTypeAdded_[id.index]) return;
  isTypeAdded_[id.index] = true;
  const Type& type = module_[id];
  usesHalf_ = usesHalf_ || type.scalar == ScalarKind::Half;
  addType(type.element);
  for (const Member& member : type.members) addType(member.type);
  if (type.kind == TypeKind::Struct) structs_.push_back(id);
}

void Symbols::addEntry(const EntryPoint& point) {
  Entry entry{.point = &point, .usesGlobal = std::vector<bool>(module_.globals.size())};
  for (const FunctionId function : reachableFunctions(module_, point.function)) {
    for (const ValueId value : references_[function.index].rootValues) {
      if (module_[value].op == Op::Global) entry.usesGlobal[module_[value].global().index] = true;
    }
  }
  const auto add = [&](StageStruct& structure, emit::Namer& namer, GlobalId global) {
    structure.members.push_back({namer.claim(memberName(module_.nameOf(global))), global});
    addType(module_[global].type);
  };
  emit::Namer inputNamer(isKeyword);
  for (const GlobalId global : point.inputs) {
    if (entry.usesGlobal[global.index]) add(entry.inputs, inputNamer, global);
  }
  emit::Namer outputNamer(isKeyword);
  for (const GlobalId global : point.outputs) add(entry.outputs, outputNamer, global);
  entries_.push_back(std::move(entry));
}

void Symbols::nameAll() {
  emit::Namer namer([this](const std::string& name) {
    return isKeyword(name) || isPredeclared(name) || builtins_.contains(name);
  });
  // What a host refers to has the first pick.
  for (const EntryPoint& point : module_.entryPoints) {
    const bool isShared =
        std::ranges::count(module_.entryPoints, point.name, &EntryPoint::name) > 1;
    functionNames_[point.function.index] = namer.claim(
        isShared ? fmt::format("{}_{}", stageName(point.stage), point.name) : point.name);
  }
  for (const ValueId id : inlining_.statementsOf(module_.root)) {
    const Instruction& instruction = module_[id];
    if (instruction.op == Op::Global && isEntryLocal(instruction.global())) continue;
    valueNames_[id.index] =
        namer.claim(instruction.name.empty() ? "shared_value" : instruction.name);
  }
  for (const TypeId id : structs_) {
    typeNames_[id.index] = namer.claim(module_[id].name);
    structNames_.insert(typeNames_[id.index]);
  }
  for (const FunctionId id : functions_) {
    if (functionNames_[id.index].empty()) functionNames_[id.index] = namer.claim(module_[id].name);
  }
  for (Entry& entry : entries_) nameEntry(entry, namer);
}

void Symbols::nameEntry(Entry& entry, emit::Namer& namer) {
  constexpr std::string_view kStages[] = {"Vertex", "Fragment", "Compute"};
  const std::string_view stage = kStages[static_cast<size_t>(entry.point->stage)];
  entry.inputs.name = namer.claim(fmt::format("{}Input", stage));
  entry.outputs.name = namer.claim(fmt::format("{}Output", stage));
  for (const StageStruct* structure : {&entry.inputs, &entry.outputs}) {
    structNames_.insert(structure->name);
    for (const StageStruct::Member& member : structure->members) {
      if (isEntryLocal(member.global)) continue;
      references_[entry.point->function.index].rootValues.insert(module_[member.global].value);
    }
  }
}

const std::string& Symbols::operator[](TypeId id) const {
  std::string& name = typeNames_[id.index];
  if (!name.empty()) return name;
  const Type& type = module_[id];
  if (type.kind == TypeKind::Pointer) {
    const bool isWritable = type.space == AddressSpace::Storage && type.access != Access::Read;
    name = fmt::format("ptr<{}, {}{}>", spaceName(type.space), (*this)[type.element],
                       isWritable ? ", read_write" : "");
  } else if (type.kind != TypeKind::Array) {
    name = simpleTypeName(type);
  } else if (type.sizedBy) {
    name = fmt::format("array<{}, {}>", (*this)[type.element], (*this)[type.sizedBy]);
  } else if (type.count == 0) {
    name = fmt::format("array<{}>", (*this)[type.element]);
  } else {
    name = fmt::format("array<{}, {}>", (*this)[type.element], type.count);
  }
  return name;
}

const std::vector<std::string>& Symbols::memberNames(TypeId structure) const {
  std::vector<std::string>& names = memberNames_[structure];
  if (names.empty()) {
    emit::Namer namer(isKeyword);
    for (const Member& member : module_[structure].members) {
      names.push_back(namer.claim(member.name));
    }
  }
  return names;
}

emit::Namer Symbols::localNamer(FunctionId function) const {
  const References& references = references_[function.index];
  std::unordered_set<std::string_view> visible = references.builtins;
  for (const ValueId value : references.rootValues) {
    const Instruction& instruction = module_[value];
    if (instruction.op == Op::Global && isEntryLocal(instruction.global())) continue;
    visible.insert((*this)[value]);
  }
  for (const FunctionId callee : references.callees) visible.insert((*this)[callee]);
  return emit::Namer([this, visible = std::move(visible)](const std::string& name) {
    return isKeyword(name) || isPredeclared(name) || structNames_.contains(name) ||
           visible.contains(name);
  });
}

}  // namespace matiz::wgsl
