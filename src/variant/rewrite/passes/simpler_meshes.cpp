#include <numeric>

#include <fmt/core.h>

#include "variant/rewrite/proposers.hpp"
#include "variant/rewrite/sample.hpp"

namespace matiz::variant::rewrite {
namespace {

constexpr uint64_t kLeastTriangles = 256;

bool hasTinyTriangles(const sim::WorkCounts& work) {
  const sim::TriangleSizes& sizes = work.triangleSizes;
  const uint64_t underQuad = sizes[0] + sizes[1];
  return underQuad >= kLeastTriangles &&
         2 * underQuad > std::accumulate(sizes.begin(), sizes.end(), uint64_t{0});
}

}  // namespace

std::vector<Proposal> proposeSimplerMeshes(const Draft& draft, const Settings& /*settings*/) {
  const auto hasVertexBuffers = [](const frame::RenderPipeline& pipeline) {
    return !pipeline.vertexLayouts.empty();
  };
  const frame::Frame& frame = draft.frame();
  std::vector<Proposal> proposals;
  if (std::none_of(frame.renderPipelines.begin(), frame.renderPipelines.end(), hasVertexBuffers))
    return proposals;
  for (const sim::PassCounts& pass : sampleCounts(frame).passes) {
    scene::Adjustment adjustment{.kind = scene::Adjustment::Kind::Simplify, .step = pass.step};
    for (uint32_t draw = 0; draw < pass.draws.size(); ++draw) {
      if (hasTinyTriangles(pass.draws[draw].work)) adjustment.indices.push_back(draw);
    }
    if (adjustment.indices.empty()) continue;
    Proposal& proposal = proposals.emplace_back();
    for (const double share : {0.5, 0.25, 0.1}) {
      adjustment.share = share;
      proposal.changes.push_back(
          {.summary =
               fmt::format("in '{}', {} of {} draws have triangles smaller than quads, and keep "
                           "about {:.0f}% of them",
                           pass.name, adjustment.indices.size(), pass.draws.size(), 100 * share),
           .notes = {"this suits this distance; make it a level of detail, as with meshoptimizer "
                     "or gltfpack"},
           .adjustment = adjustment});
    }
  }
  return proposals;
}

}  // namespace matiz::variant::rewrite
