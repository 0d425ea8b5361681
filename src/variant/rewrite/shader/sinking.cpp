#include "variant/rewrite/shader/sinking.hpp"

#include <algorithm>
#include <set>

#include "ir/texture_call.hpp"
#include "ir/walk.hpp"

namespace matiz::variant::rewrite {
namespace {

using Variables = std::set<ir::ValueId>;

/// What a statement does to variables. Macros can hide that from its words, but not from the IR.
struct Footprint {
  const Statement* statement = nullptr;
  Variables declared;  ///< Those that outlast it.
  Variables written;   ///< Of those declared before it.
  Variables used;
  bool isPinned = false;
  bool isFence = false;  ///< Nothing moves past it.
  bool isNeeded = false;
};

bool overlap(const Variables& first, const Variables& second) {
  return std::ranges::any_of(first, [&](ir::ValueId id) { return second.contains(id); });
}

class Sinker {
 public:
  Sinker(const StageText& text, ir::FunctionId function, const Nesting& place, Extent operand,
         bool mayDiverge)
      : text_(text),
        module_(text.module()),
        tokens_(text.tokens()),
        function_(function),
        place_(place),
        operand_(operand),
        mayDiverge_(mayDiverge),
        inDirectives_(text.wordsInDirectives()) {
    for (const Statement* at = place.statement; at != place.outer->inner.data();) {
      Footprint footprint = footprintOf(*--at);
      if (footprint.isFence) break;
      earlier_.push_back(std::move(footprint));
    }
  }

  std::vector<const Statement*> run() {
    for (bool isSettled = false; !isSettled;) {
      markNeeded();
      isSettled = true;
      for (Footprint& footprint : earlier_) {
        if (!footprint.isNeeded || canMove(footprint)) continue;
        footprint.isPinned = true;
        isSettled = false;
      }
    }
    std::vector<const Statement*> moving;
    for (auto footprint = earlier_.rbegin(); footprint != earlier_.rend(); ++footprint) {
      if (footprint->isNeeded) moving.push_back(footprint->statement);
    }
    return moving;
  }

 private:
  Footprint footprintOf(const Statement& statement) const {
    Footprint footprint{&statement};
    const std::string_view word = tokens_[statement.first].text;
    footprint.isFence = word == "case" || word == "default" || tokens_.hasDirective(statement);
    Variables own;
    std::set<ir::ValueId> innerJumps;
    for (const ir::ValueId id : text_.instructionsIn(function_, text_.extentOf(statement))) {
      const ir::Instruction& instruction = module_[id];
      if (instruction.op == ir::Op::Variable || instruction.op == ir::Op::Let) own.insert(id);
      addJumpsOf(instruction, innerJumps);
      addUses(id, footprint);
      const bool leaves = has(instruction.op, ir::kTerminator) && instruction.op != ir::Op::Yield &&
                          !innerJumps.contains(id);
      footprint.isPinned |= leaves || (mayDiverge_ && needsWholeQuad(module_, id));
    }
    std::erase_if(footprint.written, [&](ir::ValueId id) { return own.contains(id); });
    if (statement.inner.empty()) footprint.declared = std::move(own);
    return footprint;
  }

  void addJumpsOf(const ir::Instruction& owner, std::set<ir::ValueId>& jumps) const {
    if (owner.op != ir::Op::Loop && owner.op != ir::Op::Switch) return;
    for (const ir::BlockId block : owner.blocks) {
      ir::walk(module_, block, [&](ir::ValueId id) {
        const bool continues = module_[id].op == ir::Op::Continue && owner.op == ir::Op::Loop;
        if (continues || module_[id].op == ir::Op::Break) jumps.insert(id);
      });
    }
  }

  void addUses(ir::ValueId id, Footprint& footprint) const {
    const ir::Instruction& instruction = module_[id];
    const bool isCall = instruction.op == ir::Op::Call;
    for (const ir::ValueId operand : instruction.operands) {
      footprint.used.insert(operand);
      if (module_.typeOf(operand).kind != ir::TypeKind::Pointer) continue;
      if (has(instruction.op, ir::kWrites)) footprint.written.insert(ir::rootOf(module_, operand));
    }
    if (!isCall) {
      footprint.isFence |= has(instruction.op, ir::kWrites) && instruction.op != ir::Op::Store;
      return;
    }
    for (const ir::GlobalId global : ir::usedGlobals(module_, instruction.callee())) {
      footprint.used.insert(module_[global].value);
    }
    ir::walkReachable(module_, instruction.callee(), [&](ir::ValueId inner) {
      const ir::Instruction& effect = module_[inner];
      if (effect.op == ir::Op::Call || !has(effect.op, ir::kWrites)) return;
      footprint.isFence |= effect.op != ir::Op::Store;
      if (effect.op == ir::Op::Store &&
          module_.typeOf(effect.operands[0]).space != ir::AddressSpace::Function) {
        footprint.written.insert(ir::rootOf(module_, effect.operands[0]));
      }
    });
  }

  void markNeeded() {
    Names wanted;
    addWords(text_.textOf(operand_), wanted);
    const auto isWanted = [&](ir::ValueId id) { return wanted.contains(module_[id].name); };
    for (Footprint& footprint : earlier_) {
      footprint.isNeeded =
          !footprint.isPinned && (std::ranges::any_of(footprint.declared, isWanted) ||
                                  std::ranges::any_of(footprint.written, isWanted));
      if (footprint.isNeeded) addWords(text_.textOf(text_.extentOf(*footprint.statement)), wanted);
    }
  }

  bool canMove(const Footprint& moved) const {
    const auto movesToo = [&](ir::ValueId variable) {
      return std::ranges::any_of(earlier_, [&](const Footprint& other) {
        return other.isNeeded && other.declared.contains(variable);
      });
    };
    const auto staysNamed = [&](ir::ValueId variable) {
      return isNamedOutside(module_[variable].name, moved.statement->end);
    };
    Names words;
    addWords(text_.textOf(text_.extentOf(*moved.statement)), words);
    for (const ir::ValueId used : moved.used) words.insert(module_[used].name);
    const auto hides = [&](ir::ValueId variable) { return words.contains(module_[variable].name); };
    const auto isInTheWay = [&](const Footprint& passed) {
      return !passed.isNeeded &&
             (overlap(passed.written, moved.used) || std::ranges::any_of(passed.declared, hides));
    };
    return std::ranges::all_of(moved.written, movesToo) &&
           std::ranges::none_of(moved.declared, staysNamed) &&
           std::none_of(earlier_.data(), &moved, isInTheWay);
  }

  /// From the token `first` to the end of the block, in text that does not move.
  bool isNamedOutside(const std::string& name, size_t first) const {
    for (size_t i = first; i < place_.outer->end; ++i) {
      if (tokens_[i].isInclude()) return true;
      if (tokens_[i].text != name || tokens_[i - 1].text == ".") continue;
      const auto holds = [&](const Footprint& other) {
        return other.isNeeded && other.statement->first <= i && i < other.statement->end;
      };
      const Extent word{tokens_[i].begin, tokens_[i].end()};
      if (!operand_.holds(word) && std::ranges::none_of(earlier_, holds)) return true;
    }
    return inDirectives_.contains(name);
  }

  const StageText& text_;
  const ir::Module& module_;
  const Tokens& tokens_;
  ir::FunctionId function_;
  Nesting place_;
  Extent operand_;
  bool mayDiverge_;
  std::vector<Footprint> earlier_;  ///< The nearest first.
  Names inDirectives_;
};

}  // namespace

bool needsWholeQuad(const ir::Module& module, ir::ValueId id) {
  bool needs = ir::needsQuad(module[id]);
  if (module[id].op == ir::Op::Call) {
    ir::walkReachable(module, module[id].callee(),
                      [&](ir::ValueId inner) { needs |= ir::needsQuad(module[inner]); });
  }
  return needs;
}

std::vector<const Statement*> statementsOnlyFor(const StageText& text, ir::FunctionId function,
                                                const Nesting& place, Extent operand,
                                                bool mayDiverge) {
  if (place.statement->isBody) return {};
  return Sinker(text, function, place, operand, mayDiverge).run();
}

}  // namespace matiz::variant::rewrite
