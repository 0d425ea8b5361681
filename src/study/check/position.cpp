// A vertex stage that leaves without its position.

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "analysis/loop_bounds.hpp"
#include "base/quantities.hpp"
#include "study/check/guesses.hpp"
#include "study/check/rules.hpp"
#include "transform/entry_point.hpp"

namespace matiz::study::check {
namespace {

using ir::Op;
using ir::ValueId;

/// A vec4 that might become the position: a variable or a value, or one of its members.
using Cell = std::pair<ValueId, uint32_t>;

/// That a Cell may still hold what it was declared with.
struct Blank {
  Cell origin;
  ValueId bypass;  ///< The branch or the Return by which a way got round a write.
};

/// Runs the stage forward, along all its ways at once, and follows blanks through copies and calls.
class BlankTracer {
 public:
  BlankTracer(Stage& stage, ValueId position)
      : stage_(stage), module_(stage.module), position_(position, 0) {}

  std::optional<Blank> run() {
    state_ = {{position_, Blank{position_}}};
    enter(stage_.entry.function, {});
    if (!state_ || visits_ > kMostVisits || !state_->contains(position_)) return std::nullopt;
    return state_->at(position_);
  }

  /// The Stores that filled a blank, by its origin.
  std::map<Cell, std::set<ValueId>> writes;

 private:
  static constexpr uint32_t kMostVisits = 1'000'000;
  /// None where no way leads.
  using State = std::optional<std::map<Cell, Blank>>;

  static void join(State& into, State other, ValueId at) {
    if (!other) return;
    if (!into) return into.swap(other);
    for (auto& [cell, blank] : *into) {
      if (!other->contains(cell) && !blank.bypass) blank.bypass = at;
    }
    for (auto& [cell, blank] : *other) {
      if (!into->contains(cell) && !blank.bypass) blank.bypass = at;
      into->emplace(cell, blank);
    }
  }

  /// Calls `visit` with the number of each vec4 in a value of this type.
  template <class Visit>
  void forEachCell(ir::TypeId type, const Visit& visit) const {
    if (type == ir::kVec4) visit(0);
    const std::vector<ir::Member>& members = module_[type].members;
    for (uint32_t i = 0; i < members.size(); ++i) {
      if (members[i].type == ir::kVec4) visit(i);
    }
  }

  /// Where a pointer's cells begin. Anything deeper than a member counts as that member.
  Cell cellOf(ValueId pointer) const {
    uint32_t member = 0;
    for (;;) {
      const ir::Instruction& step = module_[pointer];
      if (step.op == Op::Member) member = step.immediate;
      if (step.op == Op::Parameter) {
        pointer = arguments_.at(pointer);
      } else if (step.op == Op::Member || step.op == Op::Index || step.op == Op::Let) {
        pointer = step.operands[0];
      } else {
        return {pointer, member};
      }
    }
  }

  void copy(Cell to, Cell from, ir::TypeId type, ValueId store = {}) {
    const auto copyOne = [&](uint32_t i) {
      const Cell target{to.first, to.second + i};
      if (const auto blank = state_->find({from.first, from.second + i}); blank != state_->end()) {
        state_->insert_or_assign(target, Blank(blank->second));
      } else if (const auto filled = state_->extract(target); filled && store) {
        writes[filled.mapped().origin].insert(store);
      }
    };
    if (module_[type].kind == ir::TypeKind::Struct) return forEachCell(type, copyOne);
    copyOne(0);
  }

  /// The WGSL reader turns `var out: Output;` into Stores of zeros.
  bool isDeclaration(const ir::Instruction& store) const {
    return !stage_.isGlsl() && module_.asConstant(store.operands[1]) != nullptr &&
           std::ranges::any_of(module_.instructions, [&](const ir::Instruction& each) {
             return each.op == Op::Variable && each.operands.empty() && each.span == store.span;
           });
  }

  void trace(ir::BlockId block) {
    for (const ValueId id : module_[block].instructions) {
      if (!state_ || ++visits_ > kMostVisits) return;
      step(id, module_[id]);
    }
  }

  void step(ValueId id, const ir::Instruction& instruction) {
    const ir::Operands& operands = instruction.operands;
    switch (instruction.op) {
      case Op::Variable: return declare(id);
      case Op::Let: return copy({id, 0}, {operands[0], 0}, instruction.type);
      case Op::Load: return copy({id, 0}, cellOf(operands[0]), instruction.type);
      case Op::Member:
        if (instruction.type != ir::kVec4) return;
        return copy({id, 0}, {operands[0], instruction.immediate}, ir::kVec4);
      case Op::Store:
        if (cellOf(operands[0]) == position_ && isDeclaration(instruction)) return;
        return copy(cellOf(operands[0]), {operands[1], 0}, module_[operands[1]].type, id);
      case Op::Call: return call(id);
      case Op::If:
      case Op::Switch: return branch(id);
      case Op::Loop: return loop(id);
      case Op::Break: return join(breaks_, std::exchange(state_, {}), id);
      case Op::Continue: return join(continues_, std::exchange(state_, {}), id);
      case Op::Return:
        if (!operands.empty()) copy({call_, 0}, {operands[0], 0}, module_[operands[0]].type);
        returns_.emplace_back(id, std::exchange(state_, {}));
        return;
      default: return;
    }
  }

  void declare(ValueId id) {
    const ir::TypeId type = module_.typeOf(id).element;
    if (!module_[id].operands.empty()) return copy({id, 0}, {module_[id].operands[0], 0}, type);
    forEachCell(type, [&](uint32_t i) { state_->insert_or_assign({id, i}, Blank{{id, i}}); });
  }

  void call(ValueId id) {
    const ir::Instruction& instruction = module_[id];
    const std::vector<ValueId>& parameters = module_[instruction.callee()].parameters;
    for (size_t i = 0; i < parameters.size(); ++i) {
      arguments_[parameters[i]] = instruction.operands[i];
      copy({parameters[i], 0}, {instruction.operands[i], 0}, module_[parameters[i]].type);
    }
    enter(instruction.callee(), id);
  }

  void enter(ir::FunctionId function, ValueId call) {
    const ValueId outerCall = std::exchange(call_, call);
    auto outerReturns = std::exchange(returns_, {});
    trace(module_[function].body);
    // From the last, so that an early Return gets the blame.
    for (auto early = returns_.rbegin(); early != returns_.rend(); ++early) {
      join(state_, std::move(early->second), early->first);
    }
    returns_ = std::move(outerReturns);
    call_ = outerCall;
  }

  void branch(ValueId id) {
    const ir::Instruction& instruction = module_[id];
    const bool isSwitch = instruction.op == Op::Switch;
    const State before = state_;
    State outerBreaks = isSwitch ? std::exchange(breaks_, {}) : State();
    State after;
    for (size_t arm = 0; arm < instruction.blocks.size(); ++arm) {
      if (isNeverTaken(id, arm)) continue;
      state_ = before;
      trace(instruction.blocks[arm]);
      join(after, std::move(state_), id);
    }
    if (isSwitch) join(after, std::exchange(breaks_, std::move(outerBreaks)), id);
    state_ = std::move(after);
  }

  bool isNeverTaken(ValueId id, size_t arm) {
    const ir::Instruction& instruction = module_[id];
    const sim::InstructionCounts& ran = stage_.ran(id);
    const ValueId condition = instruction.operands[0];
    if (instruction.op != Op::If) return false;
    if (const ir::Constant* literal = module_.asConstant(condition)) {
      return (literal->scalars[0].bits != 0) != (arm == ir::kThen);
    }
    return stage_.frequencies().of(condition).frequency == analysis::Frequency::Constant &&
           ran.lanes != 0 && ran.takenLanes == (arm == ir::kThen ? 0 : ran.lanes);
  }

  /// A round only fills blanks, so one is enough.
  void loop(ValueId id) {
    const std::vector<ir::BlockId>& blocks = module_[id].blocks;
    trace(blocks[ir::kSetup]);
    const bool maySkip = !module_[blocks[ir::kTest]].instructions.empty() &&
                         analysis::countedRounds(module_, id, 4096).value_or(0) == 0;
    State outerBreaks = std::exchange(breaks_, maySkip ? state_ : State());
    State outerContinues = std::exchange(continues_, {});
    trace(blocks[ir::kBody]);
    join(state_, std::exchange(continues_, std::move(outerContinues)), id);
    join(state_, std::exchange(breaks_, std::move(outerBreaks)), id);
  }

  Stage& stage_;
  const ir::Module& module_;
  const Cell position_;
  State state_;
  State breaks_;
  State continues_;
  std::vector<std::pair<ValueId, State>> returns_;
  ValueId call_;
  std::map<ValueId, ValueId> arguments_;
  uint32_t visits_ = 0;
};

void checkPositionOf(Inspection& inspection, const Pass& pass, Stage& stage) {
  const ir::GlobalId position =
      transform::findBuiltin(stage.module, stage.entry.outputs, ir::BuiltinValue::Position);
  if (!position) return;
  BlankTracer tracer(stage, stage.module[position].value);
  const std::optional<Blank> blank = tracer.run();
  if (!blank) return;

  const std::string_view name = stage.isGlsl() ? "gl_Position" : "the position";
  const std::string_view result = stage.isGlsl()
                                      ? "undefined, so its triangles may land anywhere"
                                      : "(0, 0, 0, 0), which GPUs clip in different ways";
  const std::set<ValueId>& writes = tracer.writes[blank->origin];
  if (writes.empty()) {
    inspection.add(
        kPositionUnwritten, pass,
        {Severity::Error, Site::entryOf(&stage),
         fmt::format("The vertex stage never writes {}. A vertex is then {}.", name, result),
         fmt::format("Write {} before the stage returns.", name),
         pass.invocations(stage, stage.counts.lanes)});
    return;
  }

  // Conditions may exclude each other, so only the counts can show that a vertex went that way.
  uint64_t missed = stage.counts.lanes;
  for (const ValueId store : writes) missed -= std::min(missed, stage.ran(store).lanes);
  const ValueId at = blank->bypass ? blank->bypass : *writes.begin();
  const bool isCertain =
      missed != 0 && stage.isGlsl() &&
      guessBehind(inspection.scene, pass, stage, at, Guessed::Anything) == nullptr;
  inspection.add(
      kPositionUnwritten, pass,
      {isCertain ? Severity::Error : Severity::Warning,
       {stage, at},
       fmt::format(
           "A way through here leaves {} unwritten, and {} took it. A vertex is then {}.", name,
           missed == 0 ? "no vertex of this frame" : grouped(missed) + " of the vertices", result),
       fmt::format("Write {} on every way. To hide a triangle, put all its corners outside the "
                   "view, as with (2, 2, 2, 1).",
                   name),
       pass.invocations(stage, missed),
       {{"it is written here", stage.locate(*writes.begin())}}});
}

}  // namespace

void checkPosition(Inspection& inspection, Pass& pass) {
  for (Stage& stage : pass.stages) {
    if (stage.is(ir::Stage::Vertex) && stage.hasSource) checkPositionOf(inspection, pass, stage);
  }
}

}  // namespace matiz::study::check
