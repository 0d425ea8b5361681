#include <fmt/core.h>

#include "frame/passes.hpp"
#include "scene/adjust/meshes.hpp"
#include "variant/rewrite/proposers.hpp"

namespace matiz::variant::rewrite {

std::vector<Proposal> proposeVertexCache(const Draft& draft, const Settings& settings) {
  const double leastSaving = settings.proposesAll ? 0 : 0.1;
  const frame::Frame& frame = draft.frame();
  std::vector<Proposal> proposals;
  for (const size_t step : frame::passSteps(frame)) {
    if (!std::holds_alternative<frame::RenderPass>(frame.steps[step])) continue;
    const scene::Adjustment adjustment{
        .kind = scene::Adjustment::Kind::VertexCache, .step = step, .memo = scene::makeMeshMemo()};
    frame::Frame adjusted = frame;
    scene::adjust(adjusted, adjustment);
    const double before = scene::verticesPerTriangle(frame, step);
    const double after = scene::verticesPerTriangle(adjusted, step);
    if (after >= before * (1 - leastSaving)) continue;
    proposals.push_back(
        {.changes = {
             {.summary =
                  fmt::format("the meshes of '{}' are indexed and ordered for the vertex cache: "
                              "from {:.2f} to {:.2f} vertices shaded for each triangle",
                              frame::passName(frame, step), before, after),
              .notes = {"to do this to your files, run them through meshoptimizer or gltfpack"},
              .adjustment = adjustment}}});
  }
  return proposals;
}

}  // namespace matiz::variant::rewrite
