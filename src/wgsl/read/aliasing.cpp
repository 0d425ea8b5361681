#include "wgsl/read/aliasing.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include <fmt/core.h>

#include "ir/walk.hpp"

namespace matiz::wgsl::reading {
namespace {

/// The pointer parameters and passed globals that a function or its callees reach, and which they
/// write.
using Accesses = std::unordered_map<ir::ValueId, bool>;

class AliasChecker {
 public:
  explicit AliasChecker(const ir::Module& module) : module_(module) {
    for (const ir::Instruction& call : module.instructions) {
      if (call.op != ir::Op::Call) continue;
      for (const ir::ValueId argument : call.operands) {
        if (module.typeOf(argument).kind != ir::TypeKind::Pointer) continue;
        const ir::ValueId root = ir::rootOf(module, argument);
        if (module[root].op == ir::Op::Global) passedGlobals_.insert(root);
      }
    }
  }

  /// Its callees must have been checked.
  void check(ir::FunctionId function) {
    Accesses& own = accesses_[function];
    ir::walk(module_, module_[function].body, [&](ir::ValueId id) {
      const ir::Instruction& user = module_[id];
      if (user.op == ir::Op::Call) return checkCall(user, own);
      if (!ir::has(user.op, ir::kReads | ir::kWrites) || user.operands.empty() ||
          module_.typeOf(user.operands[0]).kind != ir::TypeKind::Pointer) {
        return;
      }
      note(own, ir::rootOf(module_, user.operands[0]),
           ir::has(user.op, ir::kWrites) && user.op != ir::Op::WorkgroupUniformLoad);
    });
  }

 private:
  /// No other variable can be reached in two ways.
  void note(Accesses& own, ir::ValueId root, bool isWritten) const {
    if (module_[root].op == ir::Op::Parameter || passedGlobals_.contains(root))
      own[root] |= isWritten;
  }

  void checkCall(const ir::Instruction& call, Accesses& own) {
    const ir::Function& callee = module_[call.callee()];
    const Accesses& inCallee = accesses_[call.callee()];
    Accesses reached;
    for (const auto& [root, isWritten] : inCallee) {
      if (module_[root].op == ir::Op::Global) reached.emplace(root, isWritten);
    }
    for (size_t i = 0; i < call.operands.size(); ++i) {
      const auto access = inCallee.find(callee.parameters[i]);
      if (access == inCallee.end()) continue;
      const ir::ValueId root = ir::rootOf(module_, call.operands[i]);
      const auto [other, isNew] = reached.emplace(root, access->second);
      if (isNew || (!other->second && !access->second)) continue;
      throw module_.sources.error(
          call.span,
          fmt::format("'{}' reaches '{}' both as '{}' and in another way, and writes it",
                      callee.name, module_[root].name, module_[access->first].name),
          {{"pass a pointer to a copy"}});
    }
    for (const auto& [root, isWritten] : reached) note(own, root, isWritten);
  }

  const ir::Module& module_;
  std::unordered_set<ir::ValueId> passedGlobals_;
  std::unordered_map<ir::FunctionId, Accesses> accesses_;
};

}  // namespace

void checkAliasing(const ir::Module& module) {
  const auto takesPointer = [&](const ir::Function& function) {
    return std::ranges::any_of(function.parameters, [&](ir::ValueId parameter) {
      return module.typeOf(parameter).kind == ir::TypeKind::Pointer;
    });
  };
  if (std::none_of(module.functions.begin(), module.functions.end(), takesPointer)) return;
  AliasChecker checker(module);
  for (const ir::FunctionId function : ir::reachableFunctions(module)) checker.check(function);
}

}  // namespace matiz::wgsl::reading
