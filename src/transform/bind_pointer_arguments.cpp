#include "transform/bind_pointer_arguments.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "base/limits.hpp"
#include "ir/rewrite.hpp"
#include "ir/walk.hpp"

namespace matiz::transform {
namespace {

/// How a pointer argument comes from its variable.
struct AccessPath {
  struct Step {
    uint32_t member = 0;
    ir::TypeId index;  ///< None for a member.

    auto operator<=>(const Step&) const = default;
  };

  ir::ValueId global;  ///< None where the variable is passed, as a pointer of type `passed`.
  ir::TypeId passed;
  std::vector<Step> steps;

  auto operator<=>(const AccessPath&) const = default;
};

/// By the position of the argument.
using AccessPaths = std::map<size_t, AccessPath>;

class PointerBinder {
 public:
  PointerBinder(ir::Module& module, PointerArguments which) : module_(module), which_(which) {}

  ir::FunctionId bind(ir::FunctionId function, const AccessPaths& paths) {
    ir::FunctionId& bound = bound_[{function, paths}];
    if (bound) return bound;
    bound = paths.empty() ? function : copy(function, paths);
    ir::walk(module_, module_[bound].body, [&](ir::ValueId id) {
      if (module_[id].op == ir::Op::Call) redirect(module_[id]);
    });
    return bound;
  }

 private:
  static bool isShared(const ir::Type& pointer) {
    return pointer.space != ir::AddressSpace::Function &&
           pointer.space != ir::AddressSpace::Private;
  }

  bool isChosen(ir::ValueId argument) const {
    const ir::Type& type = module_.typeOf(argument);
    if (type.kind != ir::TypeKind::Pointer) return false;
    return isShared(type) ||
           (which_ == PointerArguments::AllButWholeVariables &&
            module_[ir::rootOf(module_, argument)].type != module_[argument].type);
  }

  void redirect(ir::Instruction& call) {
    AccessPaths paths;
    const std::vector<ir::ValueId> arguments(call.operands.begin(), call.operands.end());
    call.operands.clear();
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (isChosen(arguments[i])) {
        paths[i] = trace(arguments[i], call);
      } else {
        call.operands.push_back(arguments[i]);
      }
    }
    call.immediate = bind(call.callee(), paths).index;
  }

  /// Gives `call` the arguments that stand for `pointer`.
  AccessPath trace(ir::ValueId pointer, ir::Instruction& call) const {
    const ir::ValueId root = ir::rootOf(module_, pointer);
    std::vector<ir::ValueId> chain;
    for (ir::ValueId id = pointer; id != root; id = module_[id].operands[0]) chain.push_back(id);
    std::ranges::reverse(chain);
    AccessPath path;
    if (isShared(module_.typeOf(root))) {
      path.global = root;
    } else {
      path.passed = module_[root].type;
      call.operands.push_back(root);
    }
    for (const ir::ValueId id : chain) {
      const ir::Instruction& step = module_[id];
      if (step.op == ir::Op::Member) path.steps.push_back({.member = step.immediate});
      if (step.op != ir::Op::Index) continue;
      path.steps.push_back({.index = module_[step.operands[1]].type});
      call.operands.push_back(step.operands[1]);
    }
    return path;
  }

  ir::FunctionId copy(ir::FunctionId function, const AccessPaths& paths) {
    const ir::Function& original = module_[function];
    if (++copyCounts_[function] > limits::kArgumentMixes) {
      throw module_.sources.error(original.span,
                                  fmt::format("'{}' is called with more than {} mixes of pointers",
                                              original.name, limits::kArgumentMixes));
    }
    const ir::FunctionId bound = module_.addFunction(original.name, original.result, original.span);
    const ir::Builder body(module_, module_[bound].body, original.span);
    ir::ValueMap copies;
    for (size_t i = 0; i < original.parameters.size(); ++i) {
      const ir::Instruction& parameter = module_[original.parameters[i]];
      const auto take = [&](std::string_view suffix, ir::TypeId type) {
        return module_.addParameter(bound, parameter.name + std::string(suffix), type,
                                    parameter.span);
      };
      ir::ValueId& value = copies[original.parameters[i]];
      const auto found = paths.find(i);
      if (found == paths.end()) {
        value = take("", parameter.type);
        continue;
      }
      const AccessPath& path = found->second;
      value = path.global ? path.global : take("_whole", path.passed);
      for (const auto& [member, index] : path.steps)
        value = index ? body.index(value, take("_index", index)) : body.member(value, member);
    }
    ir::copyInstructions(body, original.body, copies);
    return bound;
  }

  ir::Module& module_;
  PointerArguments which_;
  std::map<std::pair<ir::FunctionId, AccessPaths>, ir::FunctionId> bound_;
  std::map<ir::FunctionId, uint32_t> copyCounts_;
};

}  // namespace

void bindPointerArguments(ir::Module& module, PointerArguments which) {
  PointerBinder binder(module, which);
  for (const ir::EntryPoint& entry : module.entryPoints) binder.bind(entry.function, {});
}

}  // namespace matiz::transform
