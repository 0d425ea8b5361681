// What makes a GPU shade a fragment before it knows that the fragment is hidden.

#include <algorithm>

#include <fmt/core.h>

#include "analysis/effects.hpp"
#include "analysis/idle_depth.hpp"
#include "base/quantities.hpp"
#include "study/check/rules.hpp"
#include "transform/entry_point.hpp"

namespace matiz::study::check {
namespace {

using ir::Op;
using ir::ValueId;

/// Of the pass's fragments.
constexpr double kLeastHiddenShare = 0.1;

class EarlyDepthCheck {
 public:
  EarlyDepthCheck(Inspection& inspection, const Pass& pass, Stage& stage)
      : inspection_(inspection), pass_(pass), stage_(stage), module_(stage.module) {}

  void run() {
    const ir::GlobalId depth =
        transform::findBuiltin(module_, stage_.entry.outputs, ir::BuiltinValue::FragDepth);
    const auto stores =
        depth ? stage_.flow().storesTo(module_[depth].value) : std::span<const ValueId>();
    if (!stores.empty()) return checkDepthWrite(depth, stores.back());
    const auto first = [&](bool isDiscard) {
      const auto found = std::ranges::find_if(stage_.instructions, [&](ValueId id) {
        return analysis::hasOutsideEffect(module_, id) &&
               (module_[id].op == Op::Discard) == isDiscard;
      });
      return found != stage_.instructions.end() ? *found : ValueId{};
    };
    if (const ValueId write = first(false)) return checkStorageWrite(write);
    if (const ValueId discard = first(true)) checkDiscard(discard);
  }

 private:
  bool isMuch(uint64_t fragments) const {
    return pass_.fragments(fragments).share >= kLeastHiddenShare;
  }

  std::string shadedInVain() const {
    const uint64_t hidden = stage_.work.lateRejections;
    if (hidden == 0)
      return "No fragment of this frame is hidden, but any that is will be shaded first.";
    return fmt::format("{} of the pass's fragments are shaded, and then found hidden.",
                       percent(hidden, pass_.work().fragments));
  }

  void checkDepthWrite(ir::GlobalId depth, ValueId write) {
    const bool areIdle =
        static_cast<bool>(analysis::findIdleDepthWrite(module_, stage_.entry, depth));
    const uint64_t hidden = stage_.work.lateRejections;
    inspection_.add(
        kLateDepthTest, pass_,
        {areIdle || isMuch(hidden) ? Severity::Warning : Severity::Note,
         {stage_, write},
         fmt::format("Writing depth turns the early depth test off{}. {}",
                     areIdle ? ", and this writes the depth that the fragment already has" : "",
                     shadedInVain()),
         areIdle ? "Remove the write."
                 : "Move the vertices instead if you can, or keep the write to a variant of the "
                   "shader for the draws that need it.",
         pass_.fragments(hidden)});
  }

  void checkStorageWrite(ValueId write) {
    if (!isMuch(stage_.work.lateRejections)) return;
    inspection_.add(
        kLateDepthTest, pass_,
        {Severity::Warning,
         {stage_, write},
         "Writing to storage turns the early depth test off. " + shadedInVain(),
         "Write from a later pass that runs once for each pixel, or from a compute pass.",
         pass_.fragments(stage_.work.lateRejections)});
  }

  void checkDiscard(ValueId discard) {
    const sim::WorkCounts& work = stage_.work;
    const bool isLate = inspection_.profile.discardDelaysDepth;
    const uint64_t hidden = isLate ? work.lateRejections : work.earlyRejections;
    if (!isMuch(hidden)) return;
    const std::string message =
        isLate ? fmt::format("On '{}', a discard turns the early depth test off. {}",
                             inspection_.profile.name, shadedInVain())
               : fmt::format(
                     "On many phones, a discard turns the early depth test off. They would shade "
                     "{} that this GPU rejects; --profile phone counts them.",
                     counted(hidden, "hidden fragment"));
    inspection_.add(
        kLateDepthTest, pass_,
        {isLate ? Severity::Warning : Severity::Note,
         {stage_, discard},
         message,
         work.discards == 0 ? "Nothing is discarded in this frame: give these draws a variant of "
                              "the shader without it."
                            : "Draw these after all that is opaque, or cut them out in a "
                              "depth-only pass and shade with an 'equal' test and no discard.",
         pass_.fragments(hidden)});
  }

  Inspection& inspection_;
  const Pass& pass_;
  Stage& stage_;
  const ir::Module& module_;
};

}  // namespace

void checkEarlyDepth(Inspection& inspection, Pass& pass) {
  for (Stage& stage : pass.stages) {
    if (stage.is(ir::Stage::Fragment)) EarlyDepthCheck(inspection, pass, stage).run();
  }
}

}  // namespace matiz::study::check
