#include <algorithm>
#include <filesystem>
#include <map>

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/quantities.hpp"
#include "transform/add_fullscreen_vertex.hpp"
#include "variant/rewrite/hoist/fragment.hpp"
#include "variant/rewrite/hoist/vertex.hpp"
#include "variant/rewrite/proposers.hpp"

namespace matiz::variant::rewrite {
namespace {

using transform::hoist::Plan;
using transform::hoist::PlanOptions;

/// A plan that saves less of a fragment's work could not show a gain.
constexpr double kLeastShare = 0.005;

/// Devices differ in what a varying costs, and shaders in what rounding they bear.
std::vector<PlanOptions> rivalOptions() {
  return {{.movesAffine = false, .scalarCost = 4},
          {.movesAffine = false, .scalarCost = 1.5},
          {.movesAffine = false, .makesTables = false},
          {.movesAffine = true}};
}

class HoistProposer {
 public:
  HoistProposer(const Draft& draft, const Program& program, const SourceFile& file,
                const Settings& settings, Names& taken)
      : program_(program),
        leastShare_(settings.proposesAll ? 0 : kLeastShare),
        module_(*program.fragment->module),
        fragment_(program.fragment->entry()),
        text_(*program.fragment, file),
        vertexFile_(draft.fileOf(*program.vertex)),
        common_(draft.commonTextOf(*program.fragment)),
        isMainImage_(draft.isMainImage(*program.fragment)),
        isFullscreen_(vertexFile_ == nullptr &&
                      program.vertex->entry().name == transform::kFullscreenVertex),
        frequencies_(module_, fragment_, {.hasConstantW = isFullscreen_ && isMainImage_}),
        taken_(taken) {
    taken_.merge(text_.words());
    addWords(common_, taken_);
    if (vertexFile_ != nullptr) taken_.merge(StageText(*program.vertex, *vertexFile_).words());
    for (const ir::GlobalId output : program.vertex->entry().outputs) {
      const ir::StageIo& io = (*program.vertex->module)[output].io;
      if (io.builtin == ir::BuiltinValue::None)
        firstLocation_ = std::max(firstLocation_, io.location + 1);
    }
  }

  std::optional<Proposal> run() {
    const std::vector<Plan> plans = distinctPlans();
    if (plans.empty()) return std::nullopt;
    Proposal proposal{text_.locate(plans[0].sites[0].id)};
    if (vertexFile_ == nullptr && !isFullscreen_) {
      proposal.refusal =
          "there is work to move, but the vertex stage is only assumed; give its shader";
      return proposal;
    }
    Names used;
    for (const Plan& plan : plans) {
      try {
        Names taken = taken_;
        proposal.changes.push_back(changeFor(plan, taken));
        used.merge(taken);
      } catch (const Error& error) {
        proposal.refusal = "the vertex stage cannot take this work: " + error.message();
      }
    }
    // Another fragment stage may have the same vertex stage.
    if (vertexFile_ != nullptr) taken_.merge(used);
    return proposal;
  }

 private:
  bool canReplace(ir::ValueId id) {
    const auto [known, isNew] = replaceable_.try_emplace(id);
    // What a global's initialiser computes is in the entry point, but in none of its statements.
    if (isNew) known->second = text_.whyNotReplace(id).empty() && text_.statementOf(id);
    return known->second;
  }

  std::vector<Plan> distinctPlans() {
    std::vector<Plan> plans;
    for (PlanOptions& options : rivalOptions()) {
      options.freeVaryings = transform::hoist::kMostVaryings -
                             std::min(firstLocation_, transform::hoist::kMostVaryings);
      options.canReplace = [&](ir::ValueId id) { return canReplace(id); };
      options.canAddParameter = [&](ir::FunctionId id) { return canGainParameter(text_, id); };
      Plan plan = transform::hoist::makePlan(module_, fragment_, frequencies_, options);
      const auto isSame = [&](const Plan& other) {
        return std::ranges::equal(plan.sites, other.sites, {}, &transform::hoist::Site::id,
                                  &transform::hoist::Site::id);
      };
      if (plan.sites.empty() || plan.savedOperations < leastShare_ * plan.allOperations) continue;
      if (std::ranges::none_of(plans, isSame)) plans.push_back(std::move(plan));
    }
    return plans;
  }

  Change changeFor(const Plan& plan, Names& taken) const {
    const HoistInterface interface(text_, plan, nameHoistedValues(text_, plan, taken),
                                   firstLocation_, taken);
    Change change{.edits = editFragment(text_, fragment_, plan, interface, taken)};
    editVertex({program_, text_, frequencies_, plan, interface, common_}, vertexFile_, taken,
               change);
    change.editFrame = [pipelines = program_.pipelines](frame::Frame& frame) {
      for (const frame::RenderPipelineId id : pipelines) shareOverrides(frame.renderPipelines[id]);
    };

    change.summary = fmt::format(
        "{:.0f}% of a fragment's work, by static cost, moves to the vertex stage and {}",
        100 * plan.savedOperations / plan.allOperations,
        counted(interface.varyingCount(), "varying"));
    for (const transform::hoist::Site& site : plan.sites) {
      const bool isAffine = frequencies_.of(site.id).frequency == analysis::Frequency::Affine;
      change.details.push_back(
          fmt::format("{}: {}", isAffine ? "affine" : "uniform",
                      text_.excerptOf(*text_.extentOf(module_[site.id].span))));
    }
    change.notes = notes();
    return change;
  }

  static void shareOverrides(frame::RenderPipeline& pipeline) {
    for (const ir::Instruction& instruction : pipeline.vertex.module->instructions) {
      const auto set = pipeline.fragment->overrides.find(instruction.name);
      if (instruction.op == ir::Op::Override && set != pipeline.fragment->overrides.end()) {
        pipeline.vertex.overrides.insert(*set);
      }
    }
  }

  std::vector<std::string> notes() const {
    const std::string name = std::filesystem::path(text_.file().name).filename().string();
    std::vector<std::string> all;
    if (isFullscreen_) {
      all.push_back(
          text_.isWgsl()
              ? fmt::format("{} gains a vertex stage, 'fullscreenVertex': draw three vertices",
                            name)
              : fmt::format(
                    "{} is now a pair of shaders: draw three vertices, with no attributes{}", name,
                    isMainImage_ ? ". Shadertoy itself has no vertex stage to run it in" : ""));
    }
    if (isFullscreen_ && text_.style().isOldGlsl) {
      all.emplace_back(
          "the new vertex shader uses gl_VertexID, which WebGL 1 lacks; there, take the corner "
          "from an attribute");
    }
    all.emplace_back(text_.isWgsl() ? "what computeHoisted reads must be visible to the vertex "
                                      "stage in the bind group layout"
                                    : "computeHoisted has the present values of the macros in it, "
                                      "and does not follow a change of them");
    return all;
  }

  const Program& program_;
  double leastShare_;
  const ir::Module& module_;
  const ir::EntryPoint& fragment_;
  StageText text_;
  const SourceFile* vertexFile_;
  std::string common_;
  bool isMainImage_;
  bool isFullscreen_;
  analysis::Frequencies frequencies_;
  Names& taken_;
  uint32_t firstLocation_ = 0;
  std::map<ir::ValueId, bool> replaceable_;
};

}  // namespace

std::vector<Proposal> proposeHoisting(const Draft& draft, const Settings& settings) {
  std::vector<Proposal> proposals;
  std::map<std::string, Names> takenByVertex;
  for (const Program& program : draft.shadingPrograms()) {
    if (program.fragment == nullptr) continue;
    Names own;
    const SourceFile* vertex = draft.fileOf(*program.vertex);
    Names& taken = vertex != nullptr ? takenByVertex[vertex->name] : own;
    if (std::optional<Proposal> proposal =
            HoistProposer(draft, program, *draft.fileOf(*program.fragment), settings, taken)
                .run()) {
      proposals.push_back(std::move(*proposal));
    }
  }
  return proposals;
}

}  // namespace matiz::variant::rewrite
