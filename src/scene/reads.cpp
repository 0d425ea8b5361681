#include "scene/reads.hpp"

#include <algorithm>

#include "ir/walk.hpp"

namespace matiz::scene {
namespace {

/// The path of what a pointer into a global points at, without indices.
std::string pathOf(const ir::Module& module, ir::ValueId pointer) {
  std::string path;
  for (; module[pointer].op != ir::Op::Global; pointer = module[pointer].operands[0]) {
    const ir::Instruction& step = module[pointer];
    const ir::Type& whole = module[module.typeOf(step.operands[0]).element];
    if (step.op == ir::Op::Member) path.insert(0, "." + whole.members[step.immediate].name);
    if (step.op == ir::Op::Index) path.insert(0, "[]");
  }
  const std::string& name = module[pointer].name;
  return name.empty() && !path.empty() ? path.substr(1) : name + path;
}

bool isWithin(std::string_view part, std::string_view whole) {
  if (!part.starts_with(whole)) return false;
  part.remove_prefix(whole.size());
  return whole.empty() || part.empty() || part[0] == '.' || part[0] == '[';
}

}  // namespace

std::set<ir::GlobalId> globalsInUse(const ir::Module& module) {
  std::set<ir::GlobalId> used;
  for (const ir::EntryPoint& entry : module.entryPoints) {
    for (const ir::GlobalId id : ir::usedGlobals(module, entry.function)) used.insert(id);
  }
  return used;
}

std::string withoutIndices(std::string_view path) {
  std::string result;
  bool inBrackets = false;
  for (const char c : path) {
    inBrackets = inBrackets && c != ']';
    if (!inBrackets) result += c;
    inBrackets = inBrackets || c == '[';
  }
  return result;
}

Reads Reads::ofStage(const ir::Module& module, ir::Stage stage) {
  Reads reads;
  for (const ir::EntryPoint& entry : module.entryPoints) {
    if (entry.stage != stage) continue;
    ir::walkReachable(module, entry.function, [&](ir::ValueId id) { reads.add(module, id); });
  }
  return reads;
}

Reads Reads::ofLoopTests(const ir::Module& module) {
  std::vector<ir::ValueId> pending;
  for (const ir::FunctionId function : ir::reachableFunctions(module)) {
    ir::walk(module, module[function].body, [&](ir::ValueId id) {
      if (module[id].op != ir::Op::Loop) return;
      ir::walk(module, module[id].blocks[ir::kTest],
               [&](ir::ValueId part) { pending.push_back(part); });
    });
  }
  Reads reads;
  std::set<ir::ValueId> seen;
  while (!pending.empty()) {
    const ir::ValueId id = pending.back();
    pending.pop_back();
    if (!seen.insert(id).second) continue;
    reads.add(module, id);
    // A variable here is the loop's counter, and where that starts bounds nothing.
    if (module[id].op == ir::Op::Variable) continue;
    pending.insert(pending.end(), module[id].operands.begin(), module[id].operands.end());
  }
  return reads;
}

bool Reads::includes(const ir::Field& field) const {
  const std::string path = withoutIndices(field.path);
  return std::ranges::any_of(paths_, [&](const std::string& read) {
    return isWithin(path, read) || isWithin(read, path);
  });
}

void Reads::add(const ir::Module& module, ir::ValueId id) {
  if (module.typeOf(id).kind == ir::TypeKind::Pointer) return;
  for (const ir::ValueId operand : module[id].operands) {
    const ir::Type& type = module.typeOf(operand);
    if (type.kind == ir::TypeKind::Pointer && type.space == ir::AddressSpace::Uniform &&
        module[ir::rootOf(module, operand)].op == ir::Op::Global) {
      paths_.insert(pathOf(module, operand));
    }
  }
}

}  // namespace matiz::scene
