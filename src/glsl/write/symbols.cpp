#include "glsl/write/symbols.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "ir/walk.hpp"

namespace matiz::glsl::writing {

using namespace ir;

namespace {

/// A macro would also replace a swizzle, or a word inside `layout()`.
bool isUnfitForMacro(const std::string& name) {
  const bool isSwizzle = name.size() <= 4 && name.find_first_not_of("xyzw") == std::string::npos;
  return isSwizzle || name == "location" || name == "std140" || name == Symbols::kRowMember;
}

}  // namespace

Symbols::Symbols(const Plan& plan, const EntryPoint& entry)
    : emit::Symbols(plan.module, plan.inlining),
      plan_(plan),
      entry_(entry),
      namer_(
          [](const std::string& name) {
            return isReservedWord(name) || isBuiltinFunctionName(name);
          },
          legalName) {
  addFunctions(inlining_.functionsOf(entry));
  const std::vector<ValueId> root = inlining_.statementsOf(module_.root);
  collectRoot();

  // What a host or the other stage refers to has the first pick, whichever stage this is.
  nameMacros(root);
  if (plan.isSeparate) nameStageIo();
  for (const ValueId id : root) {
    if (module_[id].op == Op::Global) nameResource(module_[module_[id].global()]);
  }
  if (!plan.isSeparate) nameStageIo();

  for (const ValueId id : rootStatements_) {
    const Instruction& value = module_[id];
    if (isMacro(id) ||
        (value.op == Op::Global && module_[value.global()].space != AddressSpace::Private)) {
      continue;
    }
    setName(id, namer_.claim(value.name.empty() ? "sharedValue" : value.name));
  }
  for (const TypeId id : types()) {
    if (module_[id].kind == TypeKind::Array || isDeclared(id)) nameType(id);
  }
  nameFunctions();
}

void Symbols::collectRoot() {
  References references;
  for (const FunctionId id : functions()) {
    references.rootValues.insertAll(references_[id.index].rootValues);
  }
  for (const GlobalId id : entry_.outputs) references.rootValues.insert(module_[id].value);

  const std::vector<ValueId>& root = module_[module_.root].instructions;
  for (size_t i = root.size(); i-- > 0;) {
    if (!references.rootValues.contains(root[i])) continue;
    if (!inlining_.isInline(root[i])) rootStatements_.push_back(root[i]);
    collect(root[i], references);
    for (const BlockId arm : module_[root[i]].blocks) {
      walk(module_, arm, [&](ValueId id) { collect(id, references); });
    }
  }
  std::ranges::reverse(rootStatements_);
  used_ = std::move(references.rootValues);
  for (const FunctionId helper : std::set(references.callees.begin(), references.callees.end())) {
    addFunctions(reachableFunctions(module_, helper));
  }

  for (const ValueId id : rootStatements_) {
    if (module_[id].op != Op::Global) continue;
    const Global& global = module_[module_[id].global()];
    if (isBlock(module_, global)) blockOnlyTypes_.insert(global.type);
  }
  if (blockOnlyTypes_.empty()) return;
  walkReachable(module_, entry_.function, [&](ValueId id) {
    if (inlining_[id].placement != emit::Placement::Dropped)
      blockOnlyTypes_.erase(module_[id].type);
  });
}

bool Symbols::isMacro(ValueId rootValue) const {
  const Op op = module_[rootValue].op;
  return op == Op::Override || (op != Op::Global && !plan_.qualifiers.isConstant(rootValue));
}

bool Symbols::isDeclared(TypeId structure) const {
  return module_[structure].kind == TypeKind::Struct && !blockOnlyTypes_.contains(structure);
}

void Symbols::nameMacros(const std::vector<ValueId>& root) {
  for (const ValueId id : root) {
    if (!isMacro(id)) continue;
    std::string name = legalName(module_[id].name.empty() ? "sharedValue" : module_[id].name);
    if (isUnfitForMacro(name) || plan_.helpers.mentions(name)) name += '_';
    setName(id, namer_.claim(name));
    macroNames_.insert((*this)[id]);
  }
}

void Symbols::nameResource(const Global& global) {
  if (!global.isResource()) return;
  std::string suffix;
  if (plan_.isSeparate) suffix = entry_.stage == Stage::Vertex ? "_vs" : "_fs";
  if (isBlock(module_, global)) return nameBlock(global, suffix);
  std::string name = module_[global.value].name;
  if (global.sampler && !namer_.isFree(legalName(name + suffix))) {
    name += "_" + module_.nameOf(global.sampler);
  }
  setName(global.value, namer_.claim(name + suffix));
  nameType(global.type);
}

void Symbols::nameBlock(const Global& global, const std::string& suffix) {
  const Type& type = module_[global.type];
  const std::string& instance = module_[global.value].name;
  blockNames_[global.value] = namer_.claim(type.name + suffix);
  for (const Member& member : type.members) nameType(member.type);
  if (!instance.empty() || plan_.isSeparate) {
    return setName(global.value, namer_.claim((instance.empty() ? "block" : instance) + suffix));
  }
  std::vector<std::string>& names = memberNames_[global.type];
  names.reserve(type.members.size());
  for (const Member& member : type.members) {
    names.push_back(namer_.claim(member.name));
    blockOfMember_[names.back()] = global.value;
  }
}

void Symbols::nameStageIo() {
  std::map<uint32_t, std::string> varyings;
  const auto nameAll = [&](Stage stage, std::vector<GlobalId> EntryPoint::* list,
                           bool areVaryings) {
    const EntryPoint* entry = module_.findEntryPoint(stage);
    if (entry == nullptr) return;
    for (const GlobalId id : entry->*list) {
      const Global& global = module_[id];
      const std::string& name = module_.nameOf(id);
      if (global.space == AddressSpace::Input && inlining_[global.value].uses == 0) continue;
      if (global.io.builtin != BuiltinValue::None) {
        setName(global.value, std::string(builtinVariableName(global.io.builtin)));
      } else if (areVaryings) {
        nameVarying(global, varyings);
      } else {
        setName(global.value, namer_.claim(name.empty() ? "fragColor" : name));
      }
    }
  };
  const auto nameVaryings = [&] {
    nameAll(Stage::Vertex, &EntryPoint::outputs, true);
    nameAll(Stage::Fragment, &EntryPoint::inputs, true);
  };
  if (plan_.isSeparate) nameVaryings();
  nameAll(Stage::Vertex, &EntryPoint::inputs, false);
  if (!plan_.isSeparate) nameVaryings();
  nameAll(Stage::Fragment, &EntryPoint::outputs, false);
}

void Symbols::nameVarying(const Global& varying, std::map<uint32_t, std::string>& byLocation) {
  std::string& name = byLocation[varying.io.location];
  if (name.empty()) {
    const std::string& own = module_[varying.value].name;
    if (plan_.isSeparate || own.empty()) {
      name = namer_.claim(fmt::format("varying{}", varying.io.location));
    } else {
      name = namer_.claim(namer_.isFree(legalName(own)) ? own : "v_" + own);
    }
  }
  setName(varying.value, name);
}

void Symbols::nameType(TypeId id) {
  const Type& type = module_[id];
  if (type.kind == TypeKind::Array) {
    nameType(type.element);
    if (module_[type.element].kind != TypeKind::Array || rowNames_.contains(type.element)) return;
    structNames_.insert(rowNames_[type.element] = namer_.claim("Row"));
  } else if (type.kind == TypeKind::Struct && typeNames_[id.index].empty()) {
    structNames_.insert(typeNames_[id.index] = namer_.claim(type.name));
    for (const Member& member : type.members) nameType(member.type);
  }
}

/// Functions of one name keep it as overloads, where their parameters tell them apart.
void Symbols::nameFunctions() {
  struct Overloads {
    std::string name;
    std::set<std::string> signatures;
  };
  std::unordered_map<std::string_view, Overloads> byName;
  for (const FunctionId id : functions()) {
    const Function& function = module_[id];
    if (id == entry_.function) {
      functionNames_[id.index] = "main";
      continue;
    }
    std::string signature;
    for (const ValueId parameter : function.parameters) {
      signature.append((*this)[module_[parameter].type]).push_back(',');
    }
    Overloads& overloads = byName[function.name];
    if (overloads.name.empty() || overloads.signatures.contains(signature)) {
      overloads = {namer_.claim(function.name)};
    }
    overloads.signatures.insert(std::move(signature));
    functionNames_[id.index] = overloads.name;
  }
}

std::string_view Symbols::rowName(const Type& array) const {
  if (array.kind != TypeKind::Array || module_[array.element].kind != TypeKind::Array) return {};
  return rowNames_.at(array.element);
}

std::string Symbols::spell(TypeId id) const {
  const Type& type = module_[id];
  if (type.kind == TypeKind::Pointer) return (*this)[type.element];
  if (type.kind != TypeKind::Array) return simpleTypeName(type);
  const std::string_view row = rowName(type);
  return fmt::format("{}[{}]", row.empty() ? (*this)[type.element] : row, type.count);
}

std::vector<std::string> Symbols::nameMembers(const Type& structure) const {
  emit::Namer namer(
      [this](const std::string& name) {
        return isReservedWord(name) || macroNames_.contains(name);
      },
      legalName);
  std::vector<std::string> names;
  names.reserve(structure.members.size());
  for (const Member& member : structure.members) names.push_back(namer.claim(member.name));
  return names;
}

std::string_view Symbols::builtinOf(ValueId id) const {
  return functionName(module_, module_[id]);
}

std::string_view Symbols::afterIndex(const Type& array) const {
  static const std::string kAccess = fmt::format(".{}", kRowMember);
  return rowName(array).empty() ? std::string_view() : kAccess;
}

emit::Namer Symbols::localNamer(FunctionId function) const {
  const HashSet<ValueId>& rootValues = references_[function.index].rootValues;
  bool usesMacro = false;
  for (const ValueId id : rootValues) {
    const Operands& operands = module_[id].operands;
    const auto isComputed = [&](ValueId operand) { return module_[operand].op != Op::Constant; };
    usesMacro = usesMacro || (isMacro(id) && std::ranges::any_of(operands, isComputed));
  }
  return emit::Namer(
      [this, usesMacro, &rootValues, visible = namesUsedBy(function)](const std::string& name) {
        // A macro's text may name anything outside functions.
        if (usesMacro && (!namer_.isFree(name) || isBuiltinFunctionName(name))) return true;
        const ValueId* block = blockOfMember_.find(name);
        if (block != nullptr && rootValues.contains(*block)) return true;
        return visible.contains(name) || isReservedWord(name) || structNames_.contains(name) ||
               macroNames_.contains(name);
      },
      legalName);
}

}  // namespace matiz::glsl::writing
