// Whether a condition is coherent enough is for the clock to say.

#include <algorithm>

#include <fmt/core.h>

#include "analysis/effects.hpp"
#include "analysis/frequency.hpp"
#include "analysis/static_cost.hpp"
#include "ir/walk.hpp"
#include "variant/rewrite/proposers.hpp"
#include "variant/rewrite/shader/choices.hpp"
#include "variant/rewrite/shader/sinking.hpp"

namespace matiz::variant::rewrite {
namespace {

/// An arm is heavy if it has this many operations, and this share of the stage's.
constexpr double kHeavyOperations = 24;
constexpr double kHeavyShare = 0.02;
/// For each stage, since each is built and timed.
constexpr size_t kMostBranches = 6;

class BranchProposer {
 public:
  BranchProposer(const StageText& text, const Settings& settings)
      : text_(text),
        module_(text.module()),
        style_(text.style()),
        settings_(settings),
        cost_(module_, text.shader().entry()),
        frequencies_(module_, text.shader().entry()),
        taken_(text.words()) {}

  void run(std::vector<Proposal>& proposals) {
    std::vector<Plan> plans;
    ir::walkReachable(module_, text_.shader().entry().function, [&](ir::ValueId id) {
      if (cost_.runs(id) == 0) return;
      for (const Choice& choice : choicesAt(text_, id)) {
        if (std::optional<Plan> plan = planFor(choice)) plans.push_back(std::move(*plan));
      }
    });
    std::ranges::stable_sort(plans, std::greater(), &Plan::operations);
    if (!settings_.proposesAll && plans.size() > kMostBranches) plans.resize(kMostBranches);
    for (const Plan& plan : plans) {
      Proposal& proposal = proposals.emplace_back(Proposal{text_.locate(plan.choice.id)});
      if (plan.losesQuad) {
        proposal.refusal =
            "heavy work may be thrown away here, but under a branch its derivatives or its mip "
            "level would be undefined";
      } else {
        proposal.changes.push_back(changeFor(plan));
      }
    }
  }

 private:
  struct Plan {
    Choice choice;
    Nesting place;
    std::vector<std::vector<const Statement*>> moved;  ///< For each arm.
    double operations = 0;
    bool losesQuad = false;
  };

  bool picks(const Choice& choice) const { return module_[choice.gate].type == ir::kBool; }

  /// Whether the gate and the arms can be computed before all the rest of their statement.
  bool canComeFirst(ir::ValueId id, const Statement& statement) const {
    const Extent own = *text_.extentOf(module_[id].span);
    size_t declarations = 0;
    for (const ir::ValueId other :
         text_.instructionsIn(text_.functionOf(id), text_.extentOf(statement))) {
      const ir::Instruction& instruction = module_[other];
      const bool isAround = text_.extentOf(instruction.span)->holds(own);
      if (instruction.op == ir::Op::Variable || instruction.op == ir::Op::Let) ++declarations;
      // An unrolled loop has several instructions for one text.
      const bool isTwin = instruction.op == module_[id].op && instruction.span == module_[id].span;
      if (other != id && (isTwin || (isAround && !instruction.blocks.empty()))) return false;
      if (!isAround && analysis::hasEffects(module_, other)) return false;
    }
    return statement.inner.empty() && declarations <= 1 &&
           text_.tokens()[statement.first].text != "break";
  }

  double operationsIn(ir::FunctionId function, Extent extent) const {
    double sum = 0;
    for (const ir::ValueId id : text_.instructionsIn(function, extent)) sum += cost_.of(id);
    return sum;
  }

  std::optional<Plan> planFor(const Choice& choice) const {
    const ir::ValueId id = choice.id;
    const std::optional<Nesting> place = text_.statementOf(id);
    if (!place || !canComeFirst(id, *place->statement)) return std::nullopt;
    const ir::FunctionId function = text_.functionOf(id);
    const bool mayDiverge = !frequencies_.of(choice.gate).isUniform();
    // The arms of `?:` are under a branch already.
    const bool isLazy = module_[id].op == ir::Op::If;
    const double least = settings_.proposesAll ? 1e-9
                                               : std::max(kHeavyOperations * cost_.runs(id),
                                                          kHeavyShare * cost_.total());

    Plan plan{.choice = choice, .place = *place};
    plan.choice.arms.clear();
    for (const Choice::Arm& arm : choice.arms) {
      std::vector<const Statement*> moved =
          statementsOnlyFor(text_, function, *place, arm.text, mayDiverge);
      double operations = isLazy ? 0 : operationsIn(function, arm.text);
      for (const Statement* statement : moved)
        operations += operationsIn(function, text_.extentOf(*statement));
      if (operations < least && !picks(choice)) continue;
      const auto needsQuad = [&](ir::ValueId part) { return needsWholeQuad(module_, part); };
      plan.losesQuad |= mayDiverge && !isLazy &&
                        std::ranges::any_of(text_.instructionsIn(function, arm.text), needsQuad);
      plan.operations += operations;
      plan.choice.arms.push_back(arm);
      plan.moved.push_back(std::move(moved));
    }
    return plan.operations >= least ? std::optional(std::move(plan)) : std::nullopt;
  }

  /// The lines that compute one arm into `result`. Its statements leave their places, with their
  /// comments.
  std::string armText(const Plan& plan, size_t arm, const std::string& result,
                      Change& change) const {
    std::string lines;
    for (const Statement* statement : plan.moved[arm]) {
      TextEdit removal = text_.remove(*statement);
      const Extent own = text_.extentOf(*statement);
      const std::string_view indent = text_.tokens().indentAt(own.begin);
      const bool hasOwnLines = text_.textOf({removal.begin, removal.end}).ends_with('\n');
      if (hasOwnLines) removal.begin = text_.tokens().above(*statement);
      lines +=
          outdented(text_.textOf(hasOwnLines ? Extent{removal.begin, removal.end} : own), indent);
      if (!hasOwnLines) lines += '\n';
      change.edits.push_back(std::move(removal));
    }
    lines += fmt::format("{} = {};\n", result, text_.textOf(plan.choice.arms[arm].text));
    return indented(lines, style_.indent);
  }

  std::string ifAndElse(const Plan& plan, Change& change) {
    const ir::Instruction& choice = module_[plan.choice.id];
    const std::string chosen = freshName("chosen", taken_);
    std::string lines = fmt::format("{}\nif ({}) {{\n", style_.variable(chosen, choice.type),
                                    text_.textOf(plan.choice.gateText));
    lines += armText(plan, 0, chosen, change) + "} else {\n";
    lines += armText(plan, 1, chosen, change) + "}\n";
    change.edits.push_back(text_.replace(*text_.extentOf(choice.span), chosen));
    return lines;
  }

  std::string guards(const Plan& plan, Change& change) {
    std::string lines;
    std::string gate(text_.textOf(plan.choice.gateText));
    if (!std::ranges::all_of(gate, [](char c) { return isWordCharacter(c) || c == '.'; })) {
      const std::string name = freshName("weight", taken_);
      lines = style_.let(name, ir::kFloat, gate) + '\n';
      gate = name;
      const Tokens& tokens = text_.tokens();
      const bool isAssigned = tokens[tokens.at(plan.choice.gateText.end) + 1].text == "=";
      if (!isAssigned) change.edits.push_back(text_.replace(plan.choice.gateText, name));
    }
    for (size_t i = 0; i < plan.choice.arms.size(); ++i) {
      const Choice::Arm& arm = plan.choice.arms[i];
      const std::string name = freshName("weighted", taken_);
      lines += fmt::format("{}\nif ({} != {}.0) {{\n", style_.variable(name, arm.type), gate,
                           arm.idleAt);
      lines += armText(plan, i, name, change) + "}\n";
      change.edits.push_back(text_.replace(arm.text, name));
    }
    return lines;
  }

  Change changeFor(const Plan& plan) {
    Change change{.summary = fmt::format(
                      "{:.0f}% of the work, by static cost, runs only where '{}' calls for it",
                      100 * plan.operations / cost_.total(),
                      text_.excerptOf(plan.choice.gateText))};
    const std::string lines = picks(plan.choice) ? ifAndElse(plan, change) : guards(plan, change);
    text_.insertBefore(*plan.place.statement, lines, change.edits);
    return change;
  }

  const StageText& text_;
  const ir::Module& module_;
  const Style& style_;
  const Settings& settings_;
  analysis::StaticCost cost_;
  analysis::Frequencies frequencies_;
  Names taken_;
};

}  // namespace

std::vector<Proposal> proposeBranches(const Draft& draft, const Settings& settings) {
  std::vector<Proposal> proposals;
  for (const StageText& text : draft.shadingStages()) BranchProposer(text, settings).run(proposals);
  return proposals;
}

}  // namespace matiz::variant::rewrite
