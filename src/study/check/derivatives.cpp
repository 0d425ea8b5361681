// Derivatives, and the texture reads that choose their mip level by them, need the whole quad.

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "base/quantities.hpp"
#include "ir/texture_call.hpp"
#include "study/check/reads.hpp"
#include "study/check/rules.hpp"

namespace matiz::study::check {
namespace {

using ir::Op;
using ir::ValueId;

/// Finds the operations that only some lanes of a quad may reach. A split is the varying condition
/// that keeps the others away.
class SplitTracer {
 public:
  explicit SplitTracer(Stage& stage)
      : stage_(stage), module_(stage.module), frequencies_(stage.frequencies()) {
    enter(frequencies_.activations().front(), {});
  }

  std::map<ValueId, std::set<ValueId>> bySplit;

 private:
  /// The splits under which some lanes jumped away.
  struct Jumps {
    ValueId continued;
    ValueId broke;
    ValueId returned;
  };

  static ValueId either(ValueId first, ValueId second) { return first ? first : second; }

  void enter(const analysis::Activation& activation, ValueId split) {
    if (!entered_.emplace(&activation, static_cast<bool>(split)).second) return;
    const auto* outer = std::exchange(activation_, &activation);
    trace(module_[activation.function].body, split);
    activation_ = outer;
  }

  ValueId ifVarying(ValueId condition) const {
    return frequencies_.of(*activation_, condition).isUniform() ? ValueId{} : condition;
  }

  Jumps trace(ir::BlockId block, ValueId split) {
    Jumps jumps;
    for (const ValueId id : module_[block].instructions) {
      const Jumps more = step(id, split);
      jumps = {either(jumps.continued, more.continued), either(jumps.broke, more.broke),
               either(jumps.returned, more.returned)};
      split = either(split, either(jumps.continued, either(jumps.broke, jumps.returned)));
    }
    return jumps;
  }

  Jumps step(ValueId id, ValueId split) {
    const ir::Instruction& instruction = module_[id];
    switch (instruction.op) {
      case Op::Continue: return {.continued = split};
      case Op::Break: return {.broke = split};
      case Op::Return: return {.returned = split};
      case Op::If:
      case Op::Switch: return branch(instruction, split);
      case Op::Loop: return loop(instruction, split);
      case Op::Call:
        if (const auto callee = activation_->callees.find(id);
            callee != activation_->callees.end()) {
          enter(frequencies_.activations()[callee->second], split);
        }
        return {};
      default: break;
    }
    if (split && ir::needsQuad(instruction) && stage_.live.contains(id) &&
        found_.insert(id).second) {
      bySplit[split].insert(id);
    }
    return {};
  }

  Jumps branch(const ir::Instruction& instruction, ValueId split) {
    Jumps jumps;
    for (const ir::BlockId arm : instruction.blocks) {
      const Jumps more = trace(arm, either(ifVarying(instruction.operands[0]), split));
      jumps = {either(jumps.continued, more.continued), either(jumps.broke, more.broke),
               either(jumps.returned, more.returned)};
    }
    if (instruction.op == Op::Switch) jumps.broke = {};
    return jumps;
  }

  /// Lanes that left in one round are missing from the whole of the next.
  Jumps loop(const ir::Instruction& instruction, ValueId split) {
    ValueId inside = split;
    for (const ir::LoopBlock part : {ir::kTest, ir::kStep}) {
      if (const ValueId condition = module_.yieldOf(instruction.blocks[part])) {
        inside = either(ifVarying(condition), inside);
      }
    }
    trace(instruction.blocks[ir::kSetup], split);
    const Jumps jumps = trace(instruction.blocks[ir::kBody], inside);
    if (!inside && (jumps.broke || jumps.returned)) {
      inside = either(jumps.broke, jumps.returned);
      trace(instruction.blocks[ir::kBody], inside);
    }
    trace(instruction.blocks[ir::kTest], inside);
    trace(instruction.blocks[ir::kStep], inside);
    return {.returned = jumps.returned};
  }

  const Stage& stage_;
  const ir::Module& module_;
  const analysis::Frequencies& frequencies_;
  const analysis::Activation* activation_ = nullptr;
  std::set<std::pair<const analysis::Activation*, bool>> entered_;
  std::set<ValueId> found_;
};

/// Reads of a texture with one level are left out, since their derivatives choose nothing.
uint64_t lanesInBrokenQuads(const frame::Frame& frame, const std::vector<Read>& reads,
                            const Stage& stage, std::set<ValueId> operations) {
  std::erase_if(operations, [&](ValueId id) {
    return stage.module[id].op == Op::TextureSample &&
           std::ranges::none_of(reads, [&](const Read& read) {
             return read.stage == &stage && read.id == id &&
                    frame.textures[read.texture].levels > 1;
           });
  });
  uint64_t most = 0;
  for (const sim::Hazard& hazard : stage.counts.hazards) {
    if (hazard.kind == sim::HazardKind::Derivative && operations.contains(hazard.instruction)) {
      most = std::max(most, hazard.lanes);
    }
  }
  return most;
}

/// Whether WGSL source has told its compiler that it means it.
bool waivesUniformity(const Stage& stage, ValueId operation) {
  const Range range = stage.module[operation].span.expansion;
  return range &&
         stage.module.sources.fileOf(range).text.find("derivative_uniformity") != std::string::npos;
}

void reportSplit(Inspection& inspection, const Pass& pass, const Stage& stage, ValueId condition,
                 const std::set<ValueId>& operations, uint64_t lanes) {
  const ValueId first = *operations.begin();

  const bool isWaived = !stage.isGlsl() && waivesUniformity(stage, first);
  if (isWaived && lanes == 0) return;
  const bool isRead = stage.module[first].op == Op::TextureSample;

  Claim claim{.severity = lanes != 0 || !stage.isGlsl() ? Severity::Warning : Severity::Note,
              .site = {stage, first},
              .cost = pass.fragments(lanes),
              .related = {{"the condition", stage.locate(condition)}}};
  claim.message =
      fmt::format("{} {} under the varying condition {} of line {}.", stage.quote(first),
                  isRead ? "chooses its mip level from its neighbours" : "needs its neighbours",
                  stage.quote(condition), stage.lineOf(condition));
  if (operations.size() > 1) {
    claim.message += fmt::format(" So {} {} more.", operations.size() == 2 ? "does" : "do",
                                 operations.size() - 1);
  }
  if (lanes != 0) {
    claim.message +=
        fmt::format(" For {}, part of the quad was elsewhere, which leaves the result undefined.",
                    counted(lanes, "fragment"));
  }
  if (!isWaived) {
    claim.message +=
        stage.isGlsl() ? " Browsers reject this once it is WGSL." : " Browsers reject this.";
  }
  claim.fix =
      !isRead
          ? "Take the derivative before the condition."
          : fmt::format(
                "Read before the condition; or take the derivatives there and use {}; or, for a "
                "texture without mips, use {} at level 0.",
                stage.isGlsl() ? "textureGrad" : "textureSampleGrad",
                stage.isGlsl() ? "textureLod" : "textureSampleLevel");
  constexpr size_t kMostRelated = 8;
  for (const ValueId other : operations) {
    if (other == first || claim.related.size() == kMostRelated) continue;
    claim.related.push_back({"also under it", stage.locate(other)});
  }
  inspection.add(kDerivativeInBranch, pass, std::move(claim));
}

}  // namespace

void checkDerivatives(Inspection& inspection, Pass& pass) {
  const std::vector<Read> reads = readsIn(pass);
  for (Stage& stage : pass.stages) {
    if (!stage.is(ir::Stage::Fragment) || !stage.hasSource) continue;
    const SplitTracer tracer(stage);
    for (const auto& [condition, operations] : tracer.bySplit) {
      reportSplit(inspection, pass, stage, condition, operations,
                  lanesInBrokenQuads(inspection.frame, reads, stage, operations));
    }
  }
}

}  // namespace matiz::study::check
