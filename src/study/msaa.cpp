#include "study/msaa.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "base/error.hpp"
#include "frame/passes.hpp"
#include "frame/usage.hpp"
#include "sim/memory/attachments.hpp"
#include "study/count.hpp"
#include "study/guard.hpp"
#include "study/profile.hpp"
#include "variant/experiment.hpp"

namespace matiz::study {
namespace {

/// Four samples are cheap where they add less than either of the first two, and too dear where
/// they add more than both of the last two.
constexpr double kCheapShare = 0.15;
constexpr double kCheapMs = 0.5;
constexpr double kDearShare = 0.5;
constexpr double kDearMs = 2;

uint64_t bytesOf(const frame::Frame& frame, const frame::TextureView& view) {
  const frame::Texture& texture = frame.textures[view.texture];
  const frame::Extent size = texture.levelSize(view.firstLevel);
  return uint64_t{size.width} * size.height * texture.samples * info(texture.format).bytes;
}

uint64_t attachmentBytes(const frame::Frame& frame) {
  std::set<std::tuple<frame::TextureId, uint32_t, uint32_t>> counted;
  uint64_t bytes = 0;
  const auto count = [&](const frame::TextureView& view) {
    if (counted.insert({view.texture, view.firstLevel, view.firstLayer}).second) {
      bytes += bytesOf(frame, view);
    }
  };
  for (const frame::Step& step : frame.steps) {
    const auto* pass = std::get_if<frame::RenderPass>(&step);
    if (pass == nullptr) continue;
    for (const frame::ColorAttachment& color : pass->colors) {
      count(color.view);
      if (color.resolve) count(*color.resolve);
    }
    if (pass->depth) count(pass->depth->view);
  }
  return bytes;
}

bool isEverRead(const frame::Frame& frame, frame::TextureId texture) {
  return std::ranges::any_of(frame.steps, [&](const frame::Step& step) {
    return std::ranges::any_of(usageOf(frame, step).textures,
                               [&](const auto& use) { return use.id == texture && use.reads; });
  });
}

MsaaPass passMemory(const BySamples<frame::Frame>& frames, BySamples<size_t> steps) {
  MsaaPass pass{.name = frame::passName(frames.one, steps.one)};
  const auto* one = std::get_if<frame::RenderPass>(&frames.one.steps[steps.one]);
  if (one == nullptr) return pass;
  const auto& four = std::get<frame::RenderPass>(frames.four.steps[steps.four]);

  const auto add = [&](const auto& atOne, const auto& atFour) {
    const frame::Texture& texture = frames.four.textures[atFour.view.texture];
    const BySamples<uint64_t> bytes{bytesOf(frames.one, atOne.view),
                                    bytesOf(frames.four, atFour.view)};
    const bool isStored = texture.samples > 1 && atFour.store == frame::StoreOp::Store;
    pass.attachments.push_back({frames.one.textures[atOne.view.texture].name, texture.format, bytes,
                                isStored && !isEverRead(frames.four, atFour.view.texture)});
    pass.memoryBytes.one += bytes.one;
    pass.memoryBytes.four += bytes.four;
  };
  for (size_t i = 0; i < four.colors.size(); ++i) {
    add(one->colors.at(i), four.colors[i]);
    if (four.colors[i].resolve) pass.resolveBytes += bytesOf(frames.four, *four.colors[i].resolve);
  }
  if (four.depth) add(one->depth.value(), *four.depth);
  return pass;
}

/// Only coverage is wanted. Where no later pass reads the colours, their arithmetic can go.
frame::Frame coverageOf(const frame::Frame& frame) {
  if (frame.steps.size() != 1) return frame;
  const auto hasAlphaCoverage = [](const auto& pipeline) { return pipeline.alphaToCoverage; };
  if (std::ranges::any_of(frame.renderPipelines, hasAlphaCoverage)) return frame;
  variant::Variant lighter = variant::makeVariant(frame, variant::Experiment::NoShading);
  auto* made = std::get_if<frame::Frame>(&lighter);
  if (made == nullptr) return frame;
  return std::move(*made);
}

std::vector<SampleWork> workOfPasses(const frame::Frame& frame, const Options& options) {
  const sim::DeviceProfile tiler = sim::phoneProfile();
  const sim::FrameCounts all = runSimulator(coverageOf(frame), {.counts = false}, options).counts;
  std::vector<SampleWork> passes;
  for (const sim::PassCounts& counts : all.passes) {
    SampleWork& work = passes.emplace_back();
    const auto* pass = std::get_if<frame::RenderPass>(&frame.steps[counts.step]);
    if (pass == nullptr) continue;
    const auto moved = [&](const frame::RenderPass& drawn, const sim::DeviceProfile& profile) {
      uint64_t bytes = 0;
      for (const auto& traffic : sim::modelAttachments(frame, drawn, profile, counts)) {
        bytes += traffic.moved;
      }
      return bytes;
    };
    frame::RenderPass unresolved{.colors = pass->colors, .depth = pass->depth};
    for (frame::ColorAttachment& color : unresolved.colors) color.resolve.reset();
    work = {.fragments = counts.work.fragments,
            .lanes = counts.work.fragments + counts.work.helperLanes,
            .edgePixels = counts.edgePixels,
            .desktopBytes = moved(unresolved, {}),
            .desktopResolveBytes = moved(*pass, {}) - moved(unresolved, {}),
            .tilerBytes = moved(*pass, tiler),
            .tile = sim::tileSize(frame, *pass, tiler)};
  }
  return passes;
}

void timePasses(MsaaStudy& study, device::Device& device, const BySamples<frame::Frame>& frames,
                const Options& options) {
  const std::vector<Profile> times =
      profileTogether(device, std::array{frames.one, frames.four}, options, 1);
  study.frameMs = {times[0].frameMs, times[1].frameMs};
  for (size_t i = 0; i < study.passes.size(); ++i) {
    study.passes[i].ms = {times[0].passes[i].ms, times[1].passes[i].ms};
  }
}

MsaaStudy::Advice adviceFor(const MsaaStudy& study) {
  if (study.totalBytes.four > study.memoryBudget.value_or(UINT64_MAX)) {
    return MsaaStudy::Advice::DoesNotFit;
  }
  const double addedMs = study.frameMs.four.value - study.frameMs.one.value;
  const double share = addedMs / study.frameMs.one.value;
  if (share < kCheapShare || addedMs < kCheapMs) return MsaaStudy::Advice::Use;
  return share > kDearShare && addedMs > kDearMs ? MsaaStudy::Advice::Avoid
                                                 : MsaaStudy::Advice::Weigh;
}

}  // namespace

MsaaStudy msaaMemory(const BySamples<frame::Frame>& frames) {
  const BySamples<std::vector<size_t>> steps{frame::passSteps(frames.one),
                                             frame::passSteps(frames.four)};
  if (steps.one.size() != steps.four.size()) {
    throw internalError("the frame has other passes at 4 samples than at 1");
  }
  MsaaStudy study{.totalBytes = {attachmentBytes(frames.one), attachmentBytes(frames.four)}};
  if (study.totalBytes.four == 0) throw inputError("there is no render pass to multisample");
  for (size_t i = 0; i < steps.one.size(); ++i) {
    study.passes.push_back(passMemory(frames, {steps.one[i], steps.four[i]}));
  }
  return study;
}

SampleWork& SampleWork::operator+=(const SampleWork& other) {
  fragments += other.fragments;
  lanes += other.lanes;
  edgePixels += other.edgePixels;
  desktopBytes += other.desktopBytes;
  desktopResolveBytes += other.desktopResolveBytes;
  tilerBytes += other.tilerBytes;
  return *this;
}

MsaaStudy msaaCounts(const BySamples<frame::Frame>& frames, const Options& options) {
  MsaaStudy study = msaaMemory(frames);
  try {
    const std::vector<SampleWork> one = workOfPasses(frames.one, options);
    const std::vector<SampleWork> four = workOfPasses(frames.four, options);
    for (size_t i = 0; i < study.passes.size(); ++i) {
      study.passes[i].work = {one[i], four[i]};
      study.work.one += one[i];
      study.work.four += four[i];
    }
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::Input) throw;
    study.whyUncounted = error.message();
  }
  return study;
}

MsaaStudy msaa(device::Device& device, const BySamples<frame::Frame>& frames,
               std::optional<uint64_t> memoryBudget, const Options& options) {
  msaaMemory(frames);  // Its errors come before any wait.
  requireLoopsEnd(device, frames.one, options);
  requireLoopsEnd(device, frames.four, options);
  MsaaStudy study = msaaCounts(frames, options);
  timePasses(study, device, frames, options);
  study.memoryBudget = memoryBudget;
  study.advice = adviceFor(study);
  return study;
}

}  // namespace matiz::study
