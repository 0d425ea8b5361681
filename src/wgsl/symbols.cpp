#include "wgsl/symbols.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "ir/walk.hpp"
#include "wgsl/spelling.hpp"

namespace matiz::wgsl {

using namespace ir;

namespace {

/// `gl_FragCoord` is `fragCoord`.
std::string memberName(std::string name) {
  if (!name.starts_with("gl_") || name.size() == 3) return name;
  name[3] = static_cast<char>(std::tolower(static_cast<unsigned char>(name[3])));
  return name.substr(3);
}

}  // namespace

Symbols::Symbols(const Module& module, const emit::Inlining& inlining)
    : emit::Symbols(module, inlining), isEntryLocal_(module.globals.size()) {
  for (const GlobalId id : module.globals.ids()) {
    const AddressSpace space = module[id].space;
    isEntryLocal_[id.index] = space == AddressSpace::Input || space == AddressSpace::Output;
  }
  References root;
  walk(module, module.root, [&](ValueId id) { collect(id, root); });
  builtins_ = std::move(root.builtins);
  for (const EntryPoint& point : module.entryPoints) addFunctions(inlining.functionsOf(point));
  for (const FunctionId id : functions()) {
    builtins_.insertAll(references_[id.index].builtins);
    if (std::ranges::count(module.entryPoints, id, &EntryPoint::function) != 0) continue;
    for (const ValueId value : references_[id.index].rootValues) {
      if (module[value].op == Op::Global) isEntryLocal_[module[value].global().index] = false;
    }
  }
  for (const EntryPoint& point : module.entryPoints) addEntry(point);
  nameAll();
}

bool Symbols::usesHalf() const {
  return std::ranges::any_of(types(),
                             [&](TypeId id) { return module_[id].scalar == ScalarKind::Half; });
}

std::string_view Symbols::builtinOf(ValueId id) const {
  return info(inlining_[id].choice == emit::Choice::Select ? Op::Select : module_[id].op).wgsl;
}

void Symbols::addEntry(const EntryPoint& point) {
  Entry entry{.point = &point, .usesGlobal = std::vector<bool>(module_.globals.size())};
  for (const FunctionId function : inlining_.functionsOf(point)) {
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
    setName(id, namer.claim(instruction.name.empty() ? "shared_value" : instruction.name));
  }
  for (const TypeId id : types()) {
    if (module_[id].kind != TypeKind::Struct) continue;
    typeNames_[id.index] = namer.claim(module_[id].name);
    structNames_.insert(typeNames_[id.index]);
  }
  for (const FunctionId id : functions()) {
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

std::string Symbols::spell(TypeId id) const {
  const Type& type = module_[id];
  if (type.kind == TypeKind::Pointer) {
    const bool isWritable = type.space == AddressSpace::Storage && type.access != Access::Read;
    return fmt::format("ptr<{}, {}{}>", spaceName(type.space), (*this)[type.element],
                       isWritable ? ", read_write" : "");
  }
  if (type.kind != TypeKind::Array) return simpleTypeName(type);
  if (type.sizedBy)
    return fmt::format("array<{}, {}>", (*this)[type.element], (*this)[type.sizedBy]);
  if (type.count == 0) return fmt::format("array<{}>", (*this)[type.element]);
  return fmt::format("array<{}, {}>", (*this)[type.element], type.count);
}

std::vector<std::string> Symbols::nameMembers(const Type& structure) const {
  emit::Namer namer(isKeyword);
  std::vector<std::string> names;
  names.reserve(structure.members.size());
  for (const Member& member : structure.members) names.push_back(namer.claim(member.name));
  return names;
}

emit::Namer Symbols::localNamer(FunctionId function) const {
  return emit::Namer([this, visible = namesUsedBy(function)](const std::string& name) {
    return isKeyword(name) || isPredeclared(name) || structNames_.contains(name) ||
           visible.contains(name);
  });
}

}  // namespace matiz::wgsl
