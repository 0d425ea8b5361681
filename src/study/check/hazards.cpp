// Arguments outside their domain, and the `mix` that fails to hide their NaN.

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "base/quantities.hpp"
#include "study/check/guesses.hpp"
#include "study/check/rules.hpp"

namespace matiz::study::check {
namespace {

using ir::Op;
using ir::ValueId;
using sim::HazardKind;

/// A Derivative has a finding of its own.
std::string fixForHazard(HazardKind kind) {
  constexpr std::array kFixes{
      "Keep the argument in range, as in sqrt(max(x, 0.0)).",
      "Keep the base in range, as in pow(max(x, 0.0), y), and write a square as x * x.",
      "Keep the argument above zero, as in log(max(x, 1e-6)).",
      "Clamp the argument, as in acos(clamp(x, -1.0, 1.0)).",
      "Test the length first, and choose a fallback with an if.",
      "Keep the divisor away from zero, and smoothstep's edges apart.",
      "Clamp the index, or test it first."};
  return kFixes.at(static_cast<size_t>(kind));
}

/// The operand that must be in range, for the operations that make a NaN where it is not.
std::optional<ValueId> delicateOperand(const ir::Instruction& instruction) {
  switch (instruction.op) {
    case Op::Sqrt:
    case Op::InverseSqrt:
    case Op::Pow:
    case Op::Log:
    case Op::Log2:
    case Op::Normalize: return instruction.operands[0];
    case Op::Divide: return instruction.operands[1];
    default: return std::nullopt;
  }
}

bool passesNan(const ir::Module& module, ValueId id) {
  const Op op = module[id].op;
  const ir::Type& type = module.typeOf(id);
  return op != Op::Min && op != Op::Max && op != Op::Clamp && op != Op::Saturate &&
         op != Op::Step && op != Op::Smoothstep && op != Op::Sign && !ir::has(op, ir::kTexture) &&
         (!type.isScalarOrVector() || ir::isFloat(type.scalar));
}

/// A `mix`, or a product with a mask, that is meant to drop one of its values.
struct Blend {
  ValueId id;
  ValueId weight;            ///< Its definition.
  bool isHard = false;       ///< The weight is 0 or 1, and never between.
  std::set<ValueId> values;  ///< All whose NaN gets into it, but not into the weight.
};

class HazardCheck {
 public:
  HazardCheck(Inspection& inspection, const Pass& pass, Stage& stage)
      : inspection_(inspection), pass_(pass), stage_(stage), module_(stage.module) {
    for (const ValueId id : stage.instructions) findBlend(id);
    // The hard ones are the likelier culprits.
    std::ranges::stable_partition(blends_, &Blend::isHard);
  }

  void run() {
    std::set<ValueId> blamed;
    std::vector<const sim::Hazard*> contained;
    for (const sim::Hazard& hazard : stage_.counts.hazards) {
      if (hazard.kind == HazardKind::Derivative) continue;
      if (hazard.kind == HazardKind::Index && !stage_.isGlsl()) {
        contained.push_back(&hazard);
        continue;
      }
      const auto blend = std::ranges::find_if(blends_, [&](const Blend& each) {
        return hazard.kind != HazardKind::Index && each.values.contains(hazard.instruction) &&
               (each.isHard || hazard.reachesOutput);
      });
      if (blend == blends_.end()) {
        reportHazard(hazard);
      } else {
        blamed.insert(blend->id);
        reportBlend(*blend, hazard);
      }
    }
    reportContained(std::move(contained));
    for (const Blend& blend : blends_) {
      if (blend.isHard && !blamed.contains(blend.id)) checkGuard(blend);
    }
  }

 private:
  /// The Step or the conversion of a bool that `weight` is, or is 1 minus.
  ValueId switchBehind(ValueId weight) {
    weight = stage_.flow().definition(weight);
    if (module_[weight].op == Op::Subtract && literal(module_[weight].operands[0]) == 1) {
      weight = stage_.flow().definition(module_[weight].operands[1]);
    }
    const ir::Instruction& made = module_[weight];
    const bool isFromBool =
        made.op == Op::Convert && module_.typeOf(made.operands[0]).scalar == ir::ScalarKind::Bool;
    const bool isChosen = (made.op == Op::If || made.op == Op::Select) && isZeroOrOne(weight);
    return made.op == Op::Step || isFromBool || isChosen ? weight : ValueId{};
  }

  bool isZeroOrOne(ValueId choice) {
    const ir::Instruction& made = module_[choice];
    const auto arm = [&](size_t i) {
      return made.op == Op::Select
                 ? made.operands[i]
                 : module_[module_[made.blocks[i]].instructions.back()].operands[0];
    };
    return std::set{literal(arm(0)), literal(arm(1))} == std::set<std::optional<double>>{0, 1};
  }

  std::optional<double> literal(ValueId id) {
    const ir::Constant* constant = module_.asConstant(stage_.flow().definition(id));
    if (constant == nullptr || !ir::isFloat(module_.typeOf(id).scalar)) return std::nullopt;
    return constant->scalars[0].asFloat();
  }

  void findBlend(ValueId id) {
    const ir::Operands& operands = module_[id].operands;
    if (module_[id].op == Op::Mix) {
      const ValueId hard = switchBehind(operands[2]);
      const Op soft = module_[stage_.flow().definition(operands[2])].op;
      if (hard || soft == Op::Smoothstep || soft == Op::Clamp || soft == Op::Saturate ||
          soft == Op::Global || soft == Op::Load) {
        addBlend(id, hard, operands[2], {operands[0], operands[1]});
      }
    } else if (module_[id].op == Op::Multiply && ir::isFloat(module_.typeOf(id).scalar)) {
      for (size_t i = 0; i < 2; ++i) {
        if (const ValueId hard = switchBehind(operands[i])) {
          return addBlend(id, hard, operands[i], {operands[1 - i]});
        }
      }
    }
  }

  void addBlend(ValueId id, ValueId hard, ValueId weight, const std::vector<ValueId>& arms) {
    const auto passes = [&](ValueId each) { return passesNan(module_, each); };
    Blend blend{id, hard ? hard : weight, static_cast<bool>(hard)};
    for (const ValueId arm : arms) blend.values.merge(stage_.flow().ancestors(arm, passes));
    for (const ValueId shared : stage_.flow().ancestors(weight)) blend.values.erase(shared);
    blends_.push_back(std::move(blend));
  }

  const HazardCount& traced(const sim::Hazard& hazard) const {
    return *std::ranges::find_if(pass_.count.hazards, [&](const HazardCount& each) {
      return each.hazard.kind == hazard.kind && each.hazard.location.line == hazard.location.line &&
             each.hazard.location.file == hazard.location.file;
    });
  }

  std::string whatHappened(const sim::Hazard& hazard) const {
    const HazardCount& joined = traced(hazard);
    std::string text =
        fmt::format("{} met {}", counted(hazard.lanes, "lane"), whatLanesMet(hazard.kind));
    if (!joined.example.empty()) {
      text += (hazard.kind == HazardKind::Index ? ": " : ", such as ") + joined.example;
    }
    if (hazard.kind == HazardKind::Index) return text + ".";
    if (!hazard.reachesOutput)
      return text +
             ". No NaN or infinity leaves the stage here, but GPUs differ in what they make of it.";
    if (joined.reach != HazardCount::Reach::Picture)
      return text + ". A NaN or an infinity is written out.";
    return fmt::format("{}. A NaN or an infinity reaches the picture{}.", text,
                       joined.carriedBy.empty()
                           ? ""
                           : fmt::format(" through '{}'", fmt::join(joined.carriedBy, "', '")));
  }

  const scene::Assumption* guessFor(const sim::Hazard& hazard) const {
    return guessBehind(inspection_.scene, pass_, stage_, hazard.instruction, Guessed::Anything);
  }

  void reportHazard(const sim::Hazard& hazard) {
    const bool isGrave = hazard.reachesOutput || hazard.kind == HazardKind::Index;
    const scene::Assumption* guess = guessFor(hazard);
    if (guess != nullptr && !hazard.reachesOutput) return;
    inspection_.add(kUndefinedResult, pass_,
                    {.severity = isGrave ? Severity::Warning : Severity::Note,
                     .site = {stage_, hazard.instruction},
                     .message = whatHappened(hazard),
                     .fix = fixForHazard(hazard.kind),
                     .cost = pass_.invocations(stage_, hazard.lanes),
                     .guess = guess,
                     .subject = std::string(name(hazard.kind))});
  }

  /// WGSL keeps an access within its resource, and each tap of a filter leaves it at the border. So
  /// these are one note.
  void reportContained(std::vector<const sim::Hazard*> hazards) {
    std::erase_if(hazards, [&](const sim::Hazard* each) { return guessFor(*each) != nullptr; });
    if (hazards.empty()) return;
    const sim::Hazard& worst = **std::ranges::max_element(hazards, {}, &sim::Hazard::lanes);
    inspection_.add(
        kUndefinedResult, pass_,
        {.severity = Severity::Note,
         .site = {stage_, worst.instruction},
         .message =
             whatHappened(worst) + " WGSL makes that safe, but GPUs differ in what it gives." +
             (hazards.size() > 1 ? fmt::format(" It happens on {} lines.", hazards.size()) : ""),
         .fix = fixForHazard(worst.kind),
         .cost = pass_.invocations(stage_, worst.lanes),
         .subject = std::string(name(worst.kind))});
  }

  Claim claimAbout(const Blend& blend, ValueId source, std::string_view evidence) const {
    const bool isMix = module_[blend.id].op == Op::Mix;
    return {
        .site = {stage_, blend.id},
        .message = fmt::format("{} passes on a NaN from {} even where its weight is 0. {}",
                               isMix ? "This mix" : "This product", stage_.quote(source), evidence),
        .fix = fmt::format(
            "Choose with {}, which drops the other value, or keep the argument in range.",
            stage_.isGlsl() ? "?: or an if" : "select() or an if"),
        .related = {{"the NaN is made here", stage_.locate(source)}}};
  }

  void reportBlend(const Blend& blend, const sim::Hazard& hazard) {
    Claim claim = claimAbout(blend, hazard.instruction, whatHappened(hazard));
    claim.cost = pass_.invocations(stage_, hazard.lanes);
    if (!guards(blend, hazard.instruction)) claim.guess = guessFor(hazard);
    inspection_.add(kNanThroughMix, pass_, std::move(claim));
  }

  /// Whether the weight tests the very operand of `operation` against zero: its author expects
  /// values that are out of range.
  bool guards(const Blend& blend, ValueId operation) {
    constexpr double kNearZero = 1e-3;
    const std::optional<ValueId> operand = delicateOperand(module_[operation]);
    if (!blend.isHard || !operand || !ir::isFloat(module_.typeOf(*operand).scalar)) return false;
    const analysis::DataFlow& flow = stage_.flow();
    const ir::Instruction& weight = module_[blend.weight];
    const ValueId condition = weight.operands[weight.op == Op::Select ? 2 : 0];
    const ir::Instruction& test =
        weight.op == Op::Step ? weight : module_[flow.definition(condition)];
    for (size_t i = 0; i < 2 && test.operands.size() == 2; ++i) {
      if (std::abs(literal(test.operands[i]).value_or(1)) > kNearZero) continue;
      ValueId tested = flow.definition(test.operands[1 - i]);
      const Op op = module_[tested].op;
      if (tested == flow.definition(*operand)) {
        // A length is in range for all but a division.
        return op != Op::Max &&
               (module_[operation].op == Op::Divide || (op != Op::Length && op != Op::Abs));
      }
      if (op != Op::Length && op != Op::Dot && op != Op::Abs) continue;
      tested = flow.definition(module_[tested].operands[0]);
      if (tested == flow.definition(*operand)) return true;
    }
    return false;
  }

  void checkGuard(const Blend& blend) {
    const auto source =
        std::ranges::find_if(blend.values, [&](ValueId id) { return guards(blend, id); });
    if (source == blend.values.end()) return;
    Claim claim = claimAbout(
        blend, *source,
        "No lane of this frame was out of range, but the weight is there for those that are.");
    claim.cost = pass_.invocations(stage_, 0);
    inspection_.add(kNanThroughMix, pass_, std::move(claim));
  }

  Inspection& inspection_;
  const Pass& pass_;
  Stage& stage_;
  const ir::Module& module_;
  std::vector<Blend> blends_;
};

}  // namespace

void checkHazards(Inspection& inspection, Pass& pass) {
  for (Stage& stage : pass.stages) {
    if (stage.hasSource) HazardCheck(inspection, pass, stage).run();
  }
}

}  // namespace matiz::study::check
