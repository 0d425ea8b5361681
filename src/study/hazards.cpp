#include "study/hazards.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "frame/passes.hpp"
#include "frame/usage.hpp"

namespace matiz::study {
namespace {

/// The resources that hold one pass's NaNs and infinities, as the frame goes on.
class Stain {
 public:
  explicit Stain(const frame::Frame& frame) : frame_(frame) {}

  /// Other formats turn them into a wrong but finite value, which can no longer be followed.
  bool isRead(const frame::Usage& usage) const {
    const auto readsTexture = [&](const auto& use) {
      return use.reads && use.role != frame::Role::Attachment && textures_.contains(use.id) &&
             (use.role == frame::Role::Copy ||
              info(frame_.textures[use.id].format).encoding == ir::Encoding::Float);
    };
    const auto readsBuffer = [&](const auto& use) {
      return use.reads && buffers_.contains(use.id);
    };
    return std::ranges::any_of(usage.textures, readsTexture) ||
           std::ranges::any_of(usage.buffers, readsBuffer);
  }

  void write(const frame::Usage& usage, bool isStained) {
    update(textures_, usage.textures, isStained);
    update(buffers_, usage.buffers, isStained);
  }

  bool isInPicture() const { return textures_.contains(frame_.output); }

 private:
  template <class Resource>
  static void update(std::set<Id<Resource>>& stained, const std::vector<frame::Use<Resource>>& uses,
                     bool isStained) {
    for (const frame::Use<Resource>& use : uses) {
      if (use.writes && isStained) stained.insert(use.id);
      if (use.replaces && !isStained) stained.erase(use.id);
    }
  }

  const frame::Frame& frame_;
  std::set<frame::TextureId> textures_;
  std::set<frame::BufferId> buffers_;
};

bool writesNonFinite(const PassCount& pass) {
  return std::ranges::any_of(pass.counts.shaders,
                             [](const auto& shader) { return shader.nonFiniteLanes != 0; });
}

struct Trail {
  HazardCount::Reach reach = HazardCount::Reach::Output;
  std::vector<std::string> carriedBy;
};

/// Follows what the first of `passes` wrote through the rest.
Trail follow(const frame::Frame& frame, std::span<const PassCount> passes) {
  Trail trail;
  Stain stain(frame);
  const size_t first = passes.front().counts.step;
  stain.write(frame::usageOf(frame, frame.steps[first]), true);
  for (size_t step = first + 1, pass = 0; step < frame.steps.size(); ++step) {
    const frame::Usage usage = frame::usageOf(frame, frame.steps[step]);
    bool carries = stain.isRead(usage);
    if (frame::isPass(frame.steps[step])) {
      carries = writesNonFinite(passes[++pass]) && carries;
      if (carries) trail.carriedBy.push_back(passes[pass].counts.name);
    }
    stain.write(usage, carries);
  }
  if (stain.isInPicture()) trail.reach = HazardCount::Reach::Picture;
  return trail;
}

std::string exampleOf(const sim::Hazard& hazard, const ir::Module& module) {
  const std::vector<double>& operands = hazard.operands;
  if (operands.empty()) return "";
  if (hazard.kind == sim::HazardKind::Index) {
    if (operands.size() != 2 || ir::has(module[hazard.instruction].op, ir::kTexture)) {
      return fmt::format("at ({:.10g})", fmt::join(operands, ", "));
    }
    return fmt::format("index {:.10g} of {:.10g}", operands[0], operands[1]);
  }
  const ir::OpInfo& op = info(module[hazard.instruction].op);
  if (!op.symbol.empty() && operands.size() == 2) {
    return fmt::format("{:g} {} {:g}", operands[0], op.symbol, operands[1]);
  }
  const bool isGlsl = module.coordinates == ir::Coordinates::Gl;
  const std::string_view function =
      op.wgsl.empty() || (isGlsl && !op.glsl.empty()) ? op.glsl : op.wgsl;
  return fmt::format("{}({:g})", function, fmt::join(operands, ", "));
}

/// One for each line and kind, over all the pass's shaders.
std::vector<HazardCount> joinHazards(const sim::PassCounts& counts) {
  std::map<std::tuple<std::string, uint32_t, sim::HazardKind>, HazardCount> joined;
  for (const sim::ShaderCounts& shader : counts.shaders) {
    for (const sim::Hazard& hazard : shader.hazards) {
      const auto [entry, isNew] =
          joined.try_emplace({hazard.location.file, hazard.location.line, hazard.kind},
                             HazardCount{hazard, shader.shader.entry().stage,
                                         exampleOf(hazard, *shader.shader.module)});
      if (isNew) continue;
      entry->second.hazard.lanes += hazard.lanes;
      entry->second.hazard.reachesOutput |= hazard.reachesOutput;
    }
  }
  std::vector<HazardCount> hazards;
  hazards.reserve(joined.size());
  for (auto& [key, hazard] : joined) hazards.push_back(std::move(hazard));
  return hazards;
}

}  // namespace

void traceHazards(const frame::Frame& frame, std::span<PassCount> passes) {
  for (size_t i = 0; i < passes.size(); ++i) {
    passes[i].hazards = joinHazards(passes[i].counts);
    std::optional<Trail> trail;
    for (HazardCount& hazard : passes[i].hazards) {
      if (!hazard.hazard.reachesOutput) continue;
      // What a vertex stage puts out is lost unless the fragment stage passes it on.
      const auto passesOn = [](const sim::ShaderCounts& shader) {
        return shader.shader.entry().stage != ir::Stage::Vertex && shader.nonFiniteLanes != 0;
      };
      hazard.reach = HazardCount::Reach::Output;
      if (!std::ranges::any_of(passes[i].counts.shaders, passesOn)) continue;
      if (!trail) trail = follow(frame, passes.subspan(i));
      hazard.reach = trail->reach;
      hazard.carriedBy = trail->carriedBy;
    }
  }
}

}  // namespace matiz::study
