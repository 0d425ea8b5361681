#include "report/by_pass.hpp"

#include <optional>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "frame/passes.hpp"
#include "report/terminal.hpp"

namespace matiz::report {
namespace {

// clang-format off
constexpr std::pair<std::string_view, std::string_view> kEngineAdvice[] = {
    {"hoist", "Compute what all pixels share only once: in the script, as a uniform, or in the vertex stage. In TSL, wrap that node in vertexStage()."},
    {"branch", "Skip the heavy arm where it is not needed. In TSL, write If() and Else() in place of mix()."},
    {"select", "Compute both small arms and choose between the values, in place of a branch."},
    {"fix-uniforms", "Make that uniform a constant of the material. In TSL, write float() in place of uniform()."},
    {"unused-output", "Stop writing the output that nothing reads. In three.js, take it out of mrt()."},
    {"unused-varyings", "Stop passing on the varyings that the fragment stage never reads."},
    {"vertex-cache", "Index the mesh and order it for the vertex cache, as gltfpack does."},
    {"front-to-back", "Draw opaque things from front to back. In three.js, see sortObjects and renderOrder."},
    {"discard-samples", "Give multisampled attachments the store operation 'discard' once they are resolved."},
    {"narrow-format", "Create that texture or target in the narrower format."},
    {"simplify", "Use a mesh of fewer triangles at this distance. In three.js, see LOD."},
    {"smoothstep", "Write smoothstep() in place of that hard edge."},
};
// clang-format on

std::string engineAdvice(const study::RewriteResult& rewrite) {
  for (const auto& [kind, advice] : kEngineAdvice) {
    if (kind == rewrite.kind) return std::string(advice);
  }
  return rewrite.summary + '.';
}

bool isFromFile(const frame::Shader& shader, const std::string& file) {
  const ir::Module& module = *shader.module;
  const Span span = module[shader.entry().function].span;
  return span && module.sources.fileOf(span.expansion).name == file;
}

/// The pipelines of a pass that run code of `file`.
std::set<std::string> materialsUsing(const frame::Frame& frame, const frame::Step& step,
                                     const std::string& file) {
  std::set<std::string> names;
  if (const auto* render = std::get_if<frame::RenderPass>(&step)) {
    for (const frame::Draw& draw : render->draws) {
      const frame::RenderPipeline& pipeline = frame.renderPipelines[draw.pipeline];
      if (isFromFile(pipeline.vertex, file) ||
          (pipeline.fragment && isFromFile(*pipeline.fragment, file))) {
        names.insert(pipeline.name);
      }
    }
    return names;
  }
  for (const frame::Dispatch& dispatch : std::get<frame::ComputePass>(step).dispatches) {
    const frame::ComputePipeline& pipeline = frame.computePipelines[dispatch.pipeline];
    if (isFromFile(pipeline.compute, file)) names.insert(pipeline.name);
  }
  return names;
}

struct KeptRewrite {
  size_t index = 0;  ///< Among the result's.
  std::set<std::string> materials;
};

struct PassRewrites {
  std::optional<std::string> name;  ///< None for those that are in no shader.
  std::vector<KeptRewrite> kept;
};

std::vector<PassRewrites> keptByPass(const frame::Frame& frame, const study::Optimization& result) {
  const std::vector<size_t> steps = frame::passSteps(frame);
  std::vector<PassRewrites> passes(steps.size() + 1);
  for (size_t index = 0; index < result.rewrites.size(); ++index) {
    const study::RewriteResult& rewrite = result.rewrites[index];
    if (!rewrite.isAccepted) continue;
    bool isPlaced = false;
    for (size_t i = 0; rewrite.place && i < steps.size(); ++i) {
      auto materials = materialsUsing(frame, frame.steps[steps[i]], rewrite.place->file);
      if (materials.empty()) continue;
      passes[i].name = frame::passName(frame, steps[i]);
      passes[i].kept.push_back({index, std::move(materials)});
      isPlaced = true;
    }
    if (!isPlaced) passes.back().kept.push_back({index, {}});
  }
  std::erase_if(passes, [](const PassRewrites& pass) { return pass.kept.empty(); });
  return passes;
}

}  // namespace

std::string textByPass(const frame::Frame& input, const study::Optimization& result,
                       const TextStyle& style) {
  std::string text;
  for (const PassRewrites& pass : keptByPass(input, result)) {
    const std::string title =
        pass.name ? "To change in " + printable(*pass.name) : "To change in how the frame is drawn";
    text += paint(title, Emphasis::Strong, style) + '\n';
    for (const auto& [index, materials] : pass.kept) {
      const study::RewriteResult& rewrite = result.rewrites[index];
      const std::string subject = pass.name
                                      ? fmt::format("{}, at {}:{}", fmt::join(materials, ", "),
                                                    rewrite.place->file, rewrite.place->line)
                                      : rewrite.summary;
      text += wrapped("  - ", fmt::format("{}. {}", subject, engineAdvice(rewrite)));
    }
    text += '\n';
  }
  return text;
}

nlohmann::ordered_json jsonByPass(const frame::Frame& input, const study::Optimization& result) {
  using Json = nlohmann::ordered_json;
  Json passes = Json::array();
  for (const PassRewrites& pass : keptByPass(input, result)) {
    Json changes = Json::array();
    for (const auto& [index, materials] : pass.kept) {
      changes.push_back({{"rewrite", index},
                         {"materials", materials},
                         {"advice", engineAdvice(result.rewrites[index])}});
    }
    passes.push_back({{"name", pass.name ? Json(*pass.name) : Json()}, {"changes", changes}});
  }
  return passes;
}

}  // namespace matiz::report
