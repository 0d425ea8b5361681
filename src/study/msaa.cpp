#include "study/msaa.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "frame/passes.hpp"
#include "frame/usage.hpp"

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

MsaaStudy msaa(device::Device& device, const BySamples<frame::Frame>& frames,
               std::optional<uint64_t> memoryBudget, const Options& options) {
  MsaaStudy study = msaaMemory(frames);
  const auto measure = [&](const frame::Frame& frame, Estimate BySamples<Estimate>::* column) {
    Profile times = profile(device, frame, options);
    std::ranges::sort(times.passes, {}, &PassTime::step);
    for (size_t i = 0; i < times.passes.size(); ++i)
      study.passes[i].ms.*column = times.passes[i].ms;
    study.frameMs.*column = times.frameMs;
  };
  measure(frames.one, &BySamples<Estimate>::one);
  measure(frames.four, &BySamples<Estimate>::four);
  study.memoryBudget = memoryBudget;
  study.advice = adviceFor(study);
  return study;
}

}  // namespace matiz::study
