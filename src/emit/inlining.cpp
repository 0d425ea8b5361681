#include "emit/inlining.hpp"

#include <algorithm>

#include "base/hash_set.hpp"
#include "emit/conflicts.hpp"
#include "ir/texture_call.hpp"
#include "ir/walk.hpp"

namespace matiz::emit {
namespace {

using namespace ir;

/// Of one expression. Tint's parser gives up at 128 levels, blocks included.
constexpr uint32_t kMaxDepth = 40;
/// An If gets a name sooner, which leaves its arms room to inline.
constexpr uint32_t kMaxChoiceDepth = 24;
/// The most simple operations, over both arms, that are worth computing to save a branch.
constexpr uint32_t kSelectBudget = 4;
constexpr uint32_t kTooCostly = kSelectBudget + 1;

/// Where the users of a value are written.
struct Site {
  Position statement = 0;  ///< The last of them.
  BlockId block;           ///< None if they are in several.
  uint32_t depth = 0;
  bool maySkip = false;  ///< A user might not evaluate it.
};

/// What a block would bring to an expression that held it.
struct Summary {
  uint32_t statements = 0;
  uint32_t cost = 0;
  Position limit = kNever;
};

/// Goes through each block backwards, so that a value's users are placed before it is.
class Planner {
 public:
  Planner(const Module& module, Selection selection, std::vector<Inlining::Decision>& decisions)
      : module_(module),
        selection_(selection),
        decisions_(decisions),
        sites_(decisions.size()),
        conflicts_(module) {}

  void run(const std::vector<FunctionId>& functions) {
    for (const FunctionId function : functions) {
      planBlock(module_[function].body, 0);
      conflicts_.finishFunction(function);
    }
    for (const EntryPoint& entry : module_.entryPoints) {
      for (const ValueId size : entry.workgroupSize) {
        if (size) use(size, {}, 1);
      }
    }
    isInRoot_ = true;
    planBlock(module_.root, 0);
  }

 private:
  Summary planBlock(BlockId block, uint32_t yieldDepth) {
    Summary summary;
    const std::vector<ValueId>& list = module_[block].instructions;
    for (size_t i = list.size(); i-- > 0;) plan(list[i], block, yieldDepth, summary);
    return summary;
  }

  void plan(ValueId id, BlockId block, uint32_t yieldDepth, Summary& summary) {
    const Instruction& instruction = module_[id];
    Inlining::Decision& decision = decisions_[id.index];
    if (decision.uses == 0 && !isKeptUnused(instruction)) return;

    const Site site = sites_[id.index];
    const bool isIf = instruction.op == Op::If;
    const bool isTooDeep = site.depth >= (isIf ? kMaxChoiceDepth : kMaxDepth);
    Summary own = planNested(instruction, isTooDeep ? 0 : site.depth);
    if (isIf) decision.choice = choose(instruction, own);
    const Position position = decision.position = --position_;
    decision.lastUse = std::max(site.statement, position);
    own.limit = std::min(own.limit, conflicts_.add(instruction, position));
    noteVariableUses(instruction);

    const bool canMove = site.block == block && own.limit >= site.statement && !isTooDeep &&
                         !(site.maySkip && mustRun(instruction)) &&
                         (decision.uses == 1 || (decision.uses > 1 && isFreeToRepeat(instruction)));
    if (isReference(instruction) || (canMove && isExpression(id))) {
      decision.placement = Placement::Inline;
      useOperands(instruction, {site.statement, site.block, site.depth + 1, site.maySkip},
                  decision.uses);
    } else {
      decision.placement = Placement::Statement;
      const bool isYield = instruction.op == Op::Yield;
      useOperands(instruction, {position, block, isYield ? yieldDepth + 1 : 1}, 1);
      if (!isYield) ++summary.statements;
    }
    if (openChoices_ != 0) {
      summary.cost = std::min(kTooCostly, summary.cost + own.cost + costOf(instruction));
    }
    summary.limit = std::min(summary.limit, own.limit);
  }

  Summary planNested(const Instruction& instruction, uint32_t depth) {
    Summary all;
    if (instruction.blocks.empty()) return all;
    const uint32_t isChoice = instruction.type != kVoid ? 1 : 0;
    openChoices_ += isChoice;
    for (size_t i = instruction.blocks.size(); i-- > 0;) {
      const Summary one = planBlock(instruction.blocks[i], depth);
      all = {all.statements + one.statements, all.cost + one.cost, std::min(all.limit, one.limit)};
    }
    openChoices_ -= isChoice;
    return all;
  }

  Choice choose(const Instruction& branch, const Summary& arms) const {
    if (branch.type == kVoid || arms.statements != 0) return Choice::Branch;
    if (yieldsOnly(branch.blocks[kElse], false)) return Choice::And;
    if (yieldsOnly(branch.blocks[kThen], true)) return Choice::Or;
    if (selection_ == Selection::Lazy) {
      // WebGL has no `?:` on structs and arrays.
      const TypeKind kind = module_[branch.type].kind;
      return kind == TypeKind::Struct || kind == TypeKind::Array ? Choice::Branch : Choice::Select;
    }
    const bool isCheap = isInRoot_ || arms.cost <= kSelectBudget;
    return isCheap && module_[branch.type].isScalarOrVector() ? Choice::Select : Choice::Branch;
  }

  bool yieldsOnly(BlockId block, bool truth) const {
    const Constant* constant = module_.asConstant(module_.yieldOf(block));
    return constant != nullptr && constant->type == kBool &&
           (constant->scalars[0].bits != 0) == truth;
  }

  /// In simple operations, and kTooCostly for whatever must not run unasked.
  uint32_t costOf(const Instruction& instruction) const {
    const OpInfo& row = info(instruction.op);
    switch (instruction.op) {
      case Op::Yield: return 0;
      case Op::If: return 1;
      case Op::Load:
        return module_.typeOf(instruction.operands[0]).space == AddressSpace::Storage ? kTooCostly
                                                                                      : 0;
      case Op::Index: return hasConstantIndex(instruction) ? 0 : kTooCostly;
      case Op::MatrixProduct: return kTooCostly;
      default:
        return has(row.op, kPure) && row.costClass <= CostClass::Simple ? row.operations
                                                                        : kTooCostly;
    }
  }

  /// The user's own declarations stay, but outside functions only those that a host may set.
  bool isKeptUnused(const Instruction& instruction) const {
    if (isInRoot_) return instruction.op == Op::Override || instruction.op == Op::Yield;
    if (instruction.op == Op::Let) return !isReference(instruction);
    return instruction.op == Op::Variable || has(instruction.op, kWrites | kControl | kTerminator);
  }

  /// Whether it may have an effect, or needs its neighbours to run it too.
  bool mustRun(const Instruction& instruction) const {
    if (isInRoot_) return false;
    return has(instruction.op, kWrites | kControl) || needsQuad(instruction);
  }

  bool maySkipOperand(const Instruction& user, size_t position) const {
    if (selection_ != Selection::Lazy) return false;
    if (user.op == Op::Select) return position < 2 && module_[user.operands[2]].type == kBool;
    return (user.op == Op::And || user.op == Op::Or) && user.type == kBool && position == 1;
  }

  bool isExpression(ValueId id) const {
    switch (module_[id].op) {
      case Op::Global:
      case Op::Override:
      case Op::Variable:
      case Op::Let: return false;
      case Op::If: return decisions_[id.index].choice != Choice::Branch;
      default: return true;
    }
  }

  /// A part of a variable, or another name for a handle: neither can be declared.
  bool isReference(const Instruction& instruction) const {
    if (instruction.op == Op::Let) return module_[instruction.type].isHandle();
    return (instruction.op == Op::Member || instruction.op == Op::Index) &&
           module_[instruction.type].kind == TypeKind::Pointer;
  }

  bool hasConstantIndex(const Instruction& index) const {
    return module_[index.operands[1]].op == Op::Constant;
  }

  bool isFreeToRepeat(const Instruction& instruction) const {
    if (instruction.op == Op::Index) return hasConstantIndex(instruction);
    if (instruction.op != Op::Load) {
      return instruction.op == Op::Member || instruction.op == Op::Swizzle;
    }
    const Instruction* pointer = &module_[instruction.operands[0]];
    const AddressSpace space = module_[pointer->type].space;
    if (space == AddressSpace::Storage || space == AddressSpace::Workgroup) return false;
    for (; isReference(*pointer); pointer = &module_[pointer->operands[0]]) {
      if (pointer->op == Op::Index && !hasConstantIndex(*pointer)) return false;
    }
    return true;
  }

  void noteVariableUses(const Instruction& instruction) {
    const Op op = instruction.op;
    if (op == Op::Index && module_[instruction.operands[1]].op == Op::Load) {
      decisions_[module_[instruction.operands[1]].operands[0].index].isIndex = true;
    }
    if (op != Op::Store && op != Op::Call && op != Op::Let) return;
    for (const ValueId operand : instruction.operands) {
      if (module_.typeOf(operand).kind != TypeKind::Pointer) continue;
      decisions_[rootOf(module_, operand).index].isMutated = true;
    }
  }

  void useOperands(const Instruction& instruction, const Site& site, uint32_t times) {
    for (size_t i = 0; i < instruction.operands.size(); ++i) {
      use(instruction.operands[i], site, times);
      if (maySkipOperand(instruction, i)) sites_[instruction.operands[i].index].maySkip = true;
    }
    if (instruction.op != Op::Global) return;
    if (const ValueId size = module_[module_[instruction.global()].type].sizedBy) use(size, {}, 1);
  }

  void use(ValueId id, const Site& user, uint32_t times) {
    uint8_t& uses = decisions_[id.index].uses;
    Site& site = sites_[id.index];
    site.block = uses == 0 || site.block == user.block ? user.block : BlockId{};
    site.statement = std::max(site.statement, user.statement);
    site.depth = std::max(site.depth, user.depth);
    site.maySkip = site.maySkip || user.maySkip;
    decisions_[id.index].lastUse = site.statement;
    uses = static_cast<uint8_t>(std::min(uses + times, 2U));
  }

  const Module& module_;
  Selection selection_;
  std::vector<Inlining::Decision>& decisions_;
  std::vector<Site> sites_;
  Conflicts conflicts_;
  Position position_ = kNever;
  uint32_t openChoices_ = 0;  ///< Costs matter only inside an If with a result.
  bool isInRoot_ = false;
};

}  // namespace

Inlining::Inlining(const Module& module, Selection selection)
    : module_(module), decisions_(module.instructions.size()) {
  HashSet<FunctionId> all;
  for (const EntryPoint& entry : module.entryPoints) {
    all.insertAll(functions_.emplace_back(reachableFunctions(module, entry.function)));
  }
  allFunctions_.assign(all.begin(), all.end());
  Planner(module, selection, decisions_).run(allFunctions_);
}

std::vector<ValueId> Inlining::statementsOf(BlockId block) const {
  std::vector<ValueId> statements;
  statements.reserve(module_[block].instructions.size());
  for (const ValueId id : module_[block].instructions) {
    if ((*this)[id].placement == Placement::Statement) statements.push_back(id);
  }
  return statements;
}

}  // namespace matiz::emit
