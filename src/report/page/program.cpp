#include "report/page/program.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "analysis/loop_bounds.hpp"
#include "frame/passes.hpp"
#include "report/page/recorder.hpp"
#include "report/page/terms.hpp"
#include "study/diagnose.hpp"
#include "study/guard.hpp"
#include "study/isolate.hpp"

namespace matiz::report::page {
namespace {

/// Loops that the text bounds below this are not worth a look on the device.
constexpr uint32_t kHarmlessRounds = 60'000;

/// Changed texels and dropped arithmetic can make a loop endless, which would hang the phone.
Unsafe findUnsafe(const frame::Frame& frame, size_t step, const PlayerOptions& options) {
  const auto ends = [](const frame::ShaderUse& use) {
    return analysis::provablyEnds(*use.shader->module, use.shader->entry().function,
                                  kHarmlessRounds);
  };
  if (options.device == nullptr ||
      std::ranges::all_of(frame::shaderUses(frame, frame.steps[step]), ends)) {
    return {};
  }
  const frame::Frame alone = study::Isolator(*options.device, frame).isolate(step).frame;
  Unsafe unsafe;
  for (const variant::ExperimentInfo& row : variant::allExperiments()) {
    const variant::Variant variant = row.make(alone);
    const auto* varied = std::get_if<frame::Frame>(&variant);
    if (varied == nullptr) continue;
    if (std::string reason = variant::whyInvalid(*varied); !reason.empty()) {
      unsafe[row.experiment] = std::move(reason);
    } else if (study::findEndlessLoop(*options.device, *varied, options.study)) {
      unsafe[row.experiment] = "it would make a loop endless";
    }
  }
  return unsafe;
}

/// The steps whose inputs are not the same in the two placings of one frame.
std::set<size_t> stepsThatDiffer(const frame::Frame& frame, const Places& a, const Places& b) {
  std::set<size_t> steps;
  frame::ResourceSet changed;
  const auto readsChanged = [](const auto& uses, const auto& known, const auto& x, const auto& y) {
    return std::ranges::any_of(uses, [&](const auto& use) {
      return use.reads && (known.contains(use.id) || x.at(use.id) != y.at(use.id));
    });
  };
  const auto noteWrites = [](const auto& uses, auto& known) {
    for (const auto& use : uses) {
      if (use.writes) known.insert(use.id);
    }
  };
  for (size_t step = 0; step < frame.steps.size(); ++step) {
    const frame::Usage usage = usageOf(frame, frame.steps[step]);
    if (readsChanged(usage.textures, changed.textures, a.textures, b.textures) ||
        readsChanged(usage.buffers, changed.buffers, a.buffers, b.buffers)) {
      steps.insert(step);
      noteWrites(usage.textures, changed.textures);
      noteWrites(usage.buffers, changed.buffers);
    }
  }
  return steps;
}

Json describeAssumptions(std::span<const scene::Assumption> assumptions) {
  Json list = Json::array();
  for (const auto& [name, value, option] : assumptions) {
    list.push_back({{"name", name}, {"value", value}, {"option", option}});
  }
  return list;
}

/// Passes that a guess cannot change get no experiments under it.
Json recordGuesses(Recorder& recorder, const scene::Scene& scene, const Places& places,
                   const PlayerOptions& options) {
  Json guesses = Json::array();
  for (const scene::OtherGuess& guess : scene.otherGuesses) {
    std::set<size_t> steps;
    frame::Frame alone = scene.frame;
    for (const size_t step : frame::passSteps(scene.frame)) {
      alone.steps = {scene.frame.steps[step]};
      if (study::couldMatter(guess.kind, variant::readsOf(alone))) steps.insert(step);
    }
    if (steps.empty()) continue;
    const frame::Frame frame = guess.makeFrame();
    if (options.device != nullptr &&
        study::findEndlessLoop(*options.device, frame, options.study)) {
      continue;
    }
    const Places guessed = recorder.place(frame);
    const std::set<size_t> differing = stepsThatDiffer(frame, places, guessed);
    const auto planFor = [&](size_t step) -> PassPlan {
      if (!steps.contains(step) || !differing.contains(step)) return {};
      return {variant::allExperiments(), findUnsafe(frame, step, options)};
    };
    guesses.push_back({{"description", guess.description},
                       {"inputs", describeAssumptions(guess.inputs)},
                       {"recording", recorder.record(frame, guessed, planFor)}});
  }
  return guesses;
}

Scaling scalingOf(const frame::Frame& frame, frame::Extent size, const PlayerOptions& options) {
  if (!frame.output || !options.frameAt) return {};
  const std::optional<frame::Frame> probe = options.frameAt(probeSize(size));
  return probe ? Scaling(frame, *probe) : Scaling();
}

bool isWrittenForGl(const frame::Frame& frame) {
  return std::ranges::any_of(frame.renderPipelines, [](const frame::RenderPipeline& pipeline) {
    return pipeline.fragment && pipeline.fragment->module->coordinates == ir::Coordinates::Gl;
  });
}

}  // namespace

std::string packProgram(const scene::Scene& scene, const PlayerOptions& options) {
  const frame::Frame& frame = scene.frame;
  const frame::Extent size = frame.output ? frame.textures[frame.output].size : frame::Extent{};
  const Scaling scaling = scalingOf(frame, size, options);
  Library library;
  Recorder recorder(library, scaling);
  const Places places = recorder.place(frame);
  const auto planFor = [&](size_t step) -> PassPlan {
    options.study.progress(fmt::format("writing the variants of {}", frame::passName(frame, step)));
    return {variant::allExperiments(), findUnsafe(frame, step, options)};
  };

  Json program{{"size", {size.width, size.height}},
               {"canResize", scaling.isKnown()},
               {"startsOn", isWrittenForGl(frame) ? "webgl2" : "webgpu"},
               {"assumed", describeAssumptions(scene.assumed)},
               {"normal", recorder.record(frame, places, planFor)},
               {"guesses", recordGuesses(recorder, scene, places, options)},
               {"alternatives", Json::array()}};
  for (const auto& [label, other] : options.alternatives) {
    const auto noExperiments = [](size_t) { return PassPlan{}; };
    program["alternatives"].push_back(
        {{"label", label},
         {"recording", recorder.record(other, recorder.place(other), noExperiments)}});
  }
  for (const ir::FormatInfo& format : ir::textureFormats()) {
    program["formats"][std::string(format.name)] = {{"encoding", term(format.encoding)},
                                                    {"channels", format.channels},
                                                    {"bytes", format.bytes}};
  }
  return library.pack(std::move(program));
}

}  // namespace matiz::report::page
