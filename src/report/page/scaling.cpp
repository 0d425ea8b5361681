#include "report/page/scaling.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace matiz::report::page {
namespace {

/// Larger buffers hold data, and not uniforms.
constexpr uint64_t kMostUniformBytes = 65536;

struct Growth {
  double x;
  double y;

  /// The powers that take `from` nearest to `to`, if that is within `tolerance`.
  Json powers(double from, double to, double tolerance) const {
    Json best;
    for (const int a : {0, 1, -1}) {
      for (const int b : {0, 1, -1}) {
        const double error = std::abs((from * std::pow(x, a) * std::pow(y, b)) - to);
        if (!(error < tolerance)) continue;
        tolerance = error;
        best = {a, b};
      }
    }
    return best;
  }

  Json countPowers(double from, double to) const { return powers(from, to, 2 + (0.01 * to)); }

  Json wordPowers(const frame::Bytes& from, const frame::Bytes& to) const {
    constexpr uint32_t kLeastNormalFloat = 1U << 23;
    Json words = Json::array();
    for (size_t at = 0; at + 4 <= from.size(); at += 4) {
      uint32_t was = 0;
      uint32_t is = 0;
      std::memcpy(&was, &from[at], 4);
      std::memcpy(&is, &to[at], 4);
      if (was == is) continue;
      const bool isFloat = was >= kLeastNormalFloat;
      const double value = std::bit_cast<float>(is);
      Json found = isFloat ? powers(std::bit_cast<float>(was), value, 0.01 * std::abs(value))
                           : countPowers(was, is);
      if (found.is_null()) continue;
      words.push_back({{"offset", at}, {"isFloat", isFloat}, {"powers", std::move(found)}});
    }
    return words;
  }

  Json bufferPowers(const frame::Buffer& from, const frame::Buffer& to) const {
    if (from.size != to.size) {
      Json size = countPowers(static_cast<double>(from.size), static_cast<double>(to.size));
      return size.is_null() ? Json() : Json{{"size", std::move(size)}};
    }
    if (!from.contents || !to.contents || from.size > kMostUniformBytes) return {};
    Json words = wordPowers(*from.contents, *to.contents);
    return words.empty() ? Json() : Json{{"words", std::move(words)}};
  }
};

}  // namespace

frame::Extent probeSize(frame::Extent size) {
  return {size.width + (size.width / 2) + 1, size.height + (size.height / 8) + 1};
}

Scaling::Scaling(const frame::Frame& frame, const frame::Frame& probe) {
  if (!frame.output || frame.textures.size() != probe.textures.size() ||
      frame.buffers.size() != probe.buffers.size() || frame.steps.size() != probe.steps.size()) {
    return;
  }
  const frame::Extent from = frame.textures[frame.output].size;
  const frame::Extent to = probe.textures[frame.output].size;
  const Growth growth{static_cast<double>(to.width) / from.width,
                      static_cast<double>(to.height) / from.height};
  for (const frame::TextureId id : frame.textures.ids()) {
    const frame::Texture& texture = frame.textures[id];
    if (texture.size == probe.textures[id].size) {
      fixed_.emplace_back(texture.name, texture.size);
    } else {
      following_.push_back(texture.size);
    }
  }
  for (const frame::BufferId id : frame.buffers.ids()) {
    buffers_.push_back(
        {frame.buffers[id], growth.bufferPowers(frame.buffers[id], probe.buffers[id])});
  }
  for (size_t step = 0; step < frame.steps.size(); ++step) {
    const auto* pass = std::get_if<frame::ComputePass>(&frame.steps[step]);
    const auto* other = std::get_if<frame::ComputePass>(&probe.steps[step]);
    if (pass == nullptr || other == nullptr) continue;
    for (size_t i = 0; i < std::min(pass->dispatches.size(), other->dispatches.size()); ++i) {
      for (size_t axis = 0; axis < 3; ++axis) {
        dispatches_[{pass->name, i}].push_back(growth.countPowers(
            pass->dispatches[i].workgroups[axis], other->dispatches[i].workgroups[axis]));
      }
    }
  }
}

bool Scaling::follows(const frame::Texture& texture) const {
  return std::ranges::count(following_, texture.size) > 0 &&
         std::ranges::count(fixed_, std::pair(texture.name, texture.size)) == 0;
}

Json Scaling::of(const frame::Buffer& buffer, frame::BufferId id) const {
  const auto isAlike = [&](const ScaledBuffer& known) {
    return known.buffer.name == buffer.name && known.buffer.size == buffer.size;
  };
  if (id.index < buffers_.size() && isAlike(buffers_[id.index])) return buffers_[id.index].powers;
  const auto found = std::ranges::find_if(buffers_, isAlike);
  return found == buffers_.end() ? Json() : found->powers;
}

Json Scaling::ofDispatch(const std::string& pass, size_t index) const {
  const auto found = dispatches_.find({pass, index});
  return found == dispatches_.end() ? Json() : found->second;
}

}  // namespace matiz::report::page
