#include "study/outputs.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <set>

#include "frame/passes.hpp"
#include "frame/usage.hpp"

namespace matiz::study {
namespace {

std::set<frame::TextureId> lastingTextures(const frame::Frame& frame) {
  std::set<frame::TextureId> lasting;
  for (const frame::Step& step : frame.steps) {
    const std::vector<frame::Use<frame::Texture>> uses = frame::usageOf(frame, step).textures;
    for (const auto& use : uses) {
      if (use.reads) lasting.erase(use.id);
    }
    for (const auto& use : uses) {
      const frame::Texture& texture = frame.textures[use.id];
      const bool canBeRead =
          !frame::isDepth(texture.format) || texture.format == ir::TextureFormat::Depth32Float;
      if (use.writes && texture.samples == 1 && canBeRead) lasting.insert(use.id);
    }
    if (const auto* pass = std::get_if<frame::RenderPass>(&step)) {
      for (const frame::ColorAttachment& color : pass->colors) {
        if (color.store == frame::StoreOp::Discard) lasting.erase(color.view.texture);
      }
      if (pass->depth && pass->depth->store == frame::StoreOp::Discard)
        lasting.erase(pass->depth->view.texture);
    }
  }
  if (frame.output) lasting.insert(frame.output);
  return lasting;
}

/// A buffer's type is unknown here, so words agree if they are equal, or are close as floats.
double matchingWords(const frame::Bytes& before, const frame::Bytes& after) {
  constexpr double kTolerance = 2.0 / 255;
  const size_t words = std::min(before.size(), after.size()) / sizeof(float);
  size_t matching = 0;
  for (size_t at = 0; at < words * sizeof(float); at += sizeof(float)) {
    float a = 0;
    float b = 0;
    std::memcpy(&a, &before[at], sizeof a);
    std::memcpy(&b, &after[at], sizeof b);
    const bool areClose = std::isnormal(a) && std::abs(a - b) <= kTolerance * std::abs(a);
    if (areClose || std::memcmp(&before[at], &after[at], sizeof a) == 0) ++matching;
  }
  return words == 0 ? 1 : static_cast<double>(matching) / static_cast<double>(words);
}

double meanDifference(const frame::Image& before, const frame::Image& after) {
  std::vector<frame::Texel> a(before.size.texels());
  std::vector<frame::Texel> b(a.size());
  frame::decodeTexels(before.format, before.bytes.data(), a);
  frame::decodeTexels(after.format, after.bytes.data(), b);
  double sum = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    for (size_t channel = 0; channel < 3; ++channel) {
      const double x = a[i][channel];
      const double y = b[i][channel];
      if (x == y || (std::isnan(x) && std::isnan(y))) continue;
      const double difference = std::abs(x - y) / std::max(1.0, std::abs(x));
      sum += difference < 1 ? difference : 1;
    }
  }
  return sum / (3 * static_cast<double>(a.size()));
}

bool repeats(const frame::Bytes& bytes, size_t period) {
  return bytes.size() <= period ||
         std::memcmp(bytes.data(), &bytes[period], bytes.size() - period) == 0;
}

}  // namespace

bool Outputs::isBlank() const {
  const auto isFlat = [](const auto& texture) {
    return repeats(texture.second.bytes, info(texture.second.format).bytes);
  };
  const auto isEven = [](const auto& buffer) { return repeats(buffer.second, sizeof(float)); };
  return std::ranges::all_of(textures, isFlat) && std::ranges::all_of(buffers, isEven);
}

Outputs outputsOf(device::Device& device, const frame::Frame& frame) {
  const std::unique_ptr<device::LoadedFrame> loaded = device.load(frame);
  loaded->run();
  Outputs outputs;
  for (const frame::TextureId id : lastingTextures(frame)) {
    outputs.textures[id] = loaded->read(id, 0);
  }
  for (const frame::Step& step : frame.steps) {
    for (const auto& use : frame::usageOf(frame, step).buffers) {
      if (use.role != frame::Role::Storage || !use.writes) continue;
      if (!outputs.buffers.contains(use.id)) outputs.buffers[use.id] = loaded->read(use.id);
    }
  }
  return outputs;
}

ImageError worstOf(const ImageError& a, const ImageError& b) {
  return {std::min(a.matchingShare, b.matchingShare), std::max(a.mean, b.mean)};
}

ImageError errorBetween(const Outputs& before, const Outputs& after) {
  ImageError error;
  for (const auto& [id, image] : before.textures) {
    const auto other = after.textures.find(id);
    if (other == after.textures.end() || other->second.bytes == image.bytes) continue;
    if (other->second.size != image.size) return {0, 1};
    error.matchingShare = std::min(error.matchingShare, frame::matchingShare(image, other->second));
    if (!error.isSame()) error.mean = std::max(error.mean, meanDifference(image, other->second));
  }
  for (const auto& [id, bytes] : before.buffers) {
    const auto other = after.buffers.find(id);
    if (other == after.buffers.end()) continue;
    const double share = matchingWords(bytes, other->second);
    error = worstOf(error, {share, 1 - share});
  }
  return error;
}

}  // namespace matiz::study
