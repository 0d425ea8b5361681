#include "wgsl/read/entry_result.hpp"

#include <algorithm>
#include <unordered_set>

#include "ir/rewrite.hpp"
#include "ir/walk.hpp"

namespace matiz::wgsl::reading {
namespace {

using ir::Op;
using ir::ValueId;

class ResultRouter {
 public:
  ResultRouter(ir::Module& module, const ir::EntryPoint& entry)
      : module_(module), function_(module[entry.function]), outputs_(entry.outputs) {}

  void run() {
    if (module_[function_.result].kind == ir::TypeKind::Struct) findVariable();
    ir::rewrite(module_, function_.body,
                [this](const ir::Builder& builder, ValueId id) { return route(builder, id); });
    function_.result = ir::kVoid;
    std::vector<ValueId>& body = module_[function_.body].instructions;
    if (!body.empty() && module_[body.back()].op == Op::Return) body.pop_back();
  }

 private:
  /// Looks for a variable that every Return gives, and that is otherwise only used by member.
  void findVariable() {
    std::unordered_set<ValueId> sources;
    ir::walk(module_, function_.body, [&](ValueId id) {
      if (module_[id].op != Op::Return) return;
      const ValueId value = module_[id].operands[0];
      sources.insert(module_[value].op == Op::Load ? module_[value].operands[0] : value);
      replaced_.insert(value);
    });
    const ValueId variable = *sources.begin();
    if (sources.size() == 1 && module_[variable].op == Op::Variable &&
        std::ranges::count(module_[function_.body].instructions, variable) == 1 &&
        isUsedByMember(variable)) {
      variable_ = variable;
    } else {
      replaced_.clear();
      parts_.clear();
    }
  }

  bool isUsedByMember(ValueId variable) {
    bool isSo = true;
    ir::walk(module_, function_.body, [&](ValueId id) {
      const Op op = module_[id].op;
      for (const ValueId operand : module_[id].operands) {
        if (operand != variable && !parts_.contains(operand)) continue;
        if (op == Op::Member || op == Op::Index) {
          parts_.insert(id);
        } else if (operand == variable ? !replaced_.contains(id)
                                       : op != Op::Load && op != Op::Store) {
          isSo = false;
        }
      }
    });
    if (isSo) findAssignedMembers(variable);
    return isSo;
  }

  /// Those that are sure to be written whole before anything reads them, and so need no zero.
  void findAssignedMembers(ValueId variable) {
    isAssigned_.resize(outputs_.size());
    std::vector<bool> isSeen(outputs_.size());
    const auto visit = [&](ValueId id, bool isSure) {
      const ir::Instruction& user = module_[id];
      if (user.op == Op::Return) isSeen.assign(isSeen.size(), true);
      if (user.operands.empty()) return;
      const ir::Instruction& member = module_[user.operands[0]];
      if (member.op != Op::Member || member.operands[0] != variable || isSeen[member.immediate])
        return;
      isSeen[member.immediate] = true;
      isAssigned_[member.immediate] = isSure && user.op == Op::Store && user.swizzle().empty();
    };
    for (const ValueId id : module_[function_.body].instructions) {
      visit(id, true);
      for (const ir::BlockId block : module_[id].blocks) {
        ir::walk(module_, block, [&](ValueId nested) { visit(nested, false); });
      }
    }
  }

  ValueId route(const ir::Builder& builder, ValueId id) {
    ir::Instruction& instruction = module_[id];
    if (instruction.op == Op::Return) {
      if (!variable_) storeAll(builder, instruction.operands[0]);
      instruction.operands.clear();
    } else if (id == variable_) {
      initialize(builder, instruction);
      return {};
    } else if (replaced_.contains(id)) {
      return {};
    } else if (parts_.contains(id)) {
      if (instruction.op == Op::Member) return module_[outputs_[instruction.immediate]].value;
      return builder.index(instruction.operands[0], instruction.operands[1]);
    }
    return builder.keep(id);
  }

  void initialize(const ir::Builder& builder, const ir::Instruction& variable) const {
    if (!variable.operands.empty()) return storeAll(builder, variable.operands[0]);
    for (size_t i = 0; i < outputs_.size(); ++i) {
      if (!isAssigned_[i]) builder.store(outputs_[i], builder.zero(module_[outputs_[i]].type));
    }
  }

  void storeAll(const ir::Builder& builder, ValueId result) const {
    for (uint32_t i = 0; i < outputs_.size(); ++i)
      builder.store(outputs_[i], partOf(builder, result, i));
  }

  ValueId partOf(const ir::Builder& builder, ValueId result, uint32_t i) const {
    if (module_.typeOf(result).kind != ir::TypeKind::Struct) return result;
    if (module_[result].op == Op::Construct) return module_[result].operands[i];
    return builder.member(result, i);
  }

  ir::Module& module_;
  ir::Function& function_;
  const std::vector<ir::GlobalId>& outputs_;
  ValueId variable_;                      ///< The one whose members become the outputs, if any.
  std::unordered_set<ValueId> replaced_;  ///< Its loads for a Return.
  std::unordered_set<ValueId> parts_;     ///< Pointers into it.
  std::vector<bool> isAssigned_;
};

}  // namespace

void storeResultInOutputs(ir::Module& module, const ir::EntryPoint& entry) {
  if (!entry.outputs.empty()) ResultRouter(module, entry).run();
}

}  // namespace matiz::wgsl::reading
