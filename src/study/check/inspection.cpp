#include "study/check/inspection.hpp"

#include <algorithm>
#include <utility>
#include <variant>

#include <fmt/core.h>

#include "study/check/rules.hpp"
#include "study/check/silence.hpp"

namespace matiz::study::check {
namespace {

Cost costIn(std::string_view unit, double amount, uint64_t all) {
  return {unit, amount, all == 0 ? 0 : std::min(amount / static_cast<double>(all), 1.0)};
}

}  // namespace

Pass::Pass(const frame::Frame& frame, const PassCount& count)
    : count(count), render(std::get_if<frame::RenderPass>(&frame.steps[count.counts.step])) {
  const auto* compute = std::get_if<frame::ComputePass>(&frame.steps[count.counts.step]);
  for (size_t i = 0; i < count.counts.draws.size(); ++i) {
    const sim::WorkCounts* work = &count.counts.draws[i].work;
    calls.push_back(render != nullptr ? Call{&frame.renderPipelines[render->draws[i].pipeline],
                                             &render->draws[i].bindings, work}
                                      : Call{nullptr, &compute->dispatches[i].bindings, work});
  }
  for (const sim::ShaderCounts& shader : count.counts.shaders) {
    std::vector<Call> own;
    for (size_t i = 0; i < calls.size(); ++i) {
      const frame::RenderPipeline* pipeline = calls[i].pipeline;
      const bool runsIt =
          pipeline != nullptr
              ? pipeline->vertex == shader.shader || pipeline->fragment == shader.shader
              : frame.computePipelines[compute->dispatches[i].pipeline].compute == shader.shader;
      if (runsIt) own.push_back(calls[i]);
    }
    stages.emplace_back(shader, std::move(own));
  }
}

const Stage* Pass::dearest(ir::Stage kind) const {
  const Stage* found = nullptr;
  for (const Stage& stage : stages) {
    if (!stage.is(kind) || !stage.hasSource) continue;
    if (found == nullptr || stage.counts.operations > found->counts.operations) found = &stage;
  }
  return found;
}

Cost Pass::operations(double amount) const {
  return costIn("operations", amount, work().operations);
}

Cost Pass::fragments(double amount) const {
  return costIn("fragments", amount, work().fragments);
}

Cost Pass::bytes(double amount) const {
  return costIn("bytes_moved", amount, count.bytesMoved);
}

Cost Pass::invocations(const Stage& stage, double amount) const {
  if (stage.is(ir::Stage::Fragment)) return fragments(amount);
  return stage.is(ir::Stage::Vertex)
             ? costIn("vertex_invocations", amount, work().vertexInvocations)
             : costIn("compute_invocations", amount, work().computeInvocations);
}

Site Site::entryOf(const Stage* stage) {
  return stage != nullptr ? Site(*stage, stage->module[stage->entry.function].span) : Site();
}

Inspection::Inspection(const scene::Scene& scene, const Count& count)
    : scene(scene), frame(scene.frame), profile(count.profile) {
  for (const PassCount& pass : count.passes) passes.emplace_back(frame, pass);
}

bool Inspection::isMinor(const Pass& pass) const {
  constexpr double kMinorShare = 0.05;
  double operations = 0;
  double bytes = 0;
  for (const Pass& each : passes) {
    operations += each.work().operations;
    bytes += each.count.bytesMoved;
  }
  // Where many passes share the frame evenly, none is minor.
  const double share = std::min(kMinorShare, 0.5 / passes.size());
  return pass.work().operations < share * operations && pass.count.bytesMoved < share * bytes;
}

void Inspection::add(const Code& code, const Pass& pass, Claim claim) {
  Finding finding{.code = code.name,
                  .severity = claim.severity,
                  .pass = pass.name(),
                  .message = std::move(claim.message),
                  .fix = std::move(claim.fix),
                  .cost = claim.cost,
                  .related = std::move(claim.related)};
  if (isMinor(pass) && std::ranges::count(kWasteCodes, code.name, &Code::name) != 0) {
    finding.severity = Severity::Note;
  }
  if (claim.guess != nullptr) {
    finding.severity = Severity::Note;
    finding.message += fmt::format(" This rests on a guess at '{}'; set it with {}.",
                                   claim.guess->name, claim.guess->option);
  }
  Key key{"", 0, code.name, pass.name() + claim.subject};
  if (const auto& [sources, range] = claim.site; range) {
    finding.location = sources->locate(range);
    finding.isSilenced = isSilenced(sources->fileOf(range).text, finding.location->line, code.name);
    key = {finding.location->file, finding.location->line, code.name, claim.subject};
  }
  const auto [known, isNew] = found_.try_emplace(key, finding);
  const auto gravity = [](const Finding& each) {
    return std::pair(each.severity, each.cost.amount);
  };
  if (!isNew && gravity(finding) > gravity(known->second)) known->second = std::move(finding);
}

std::vector<Finding> Inspection::findings() && {
  std::vector<Finding> list;
  list.reserve(found_.size());
  for (auto& [key, finding] : found_) list.push_back(std::move(finding));
  std::ranges::stable_sort(list, std::greater(), &Finding::severity);
  return list;
}

}  // namespace matiz::study::check
