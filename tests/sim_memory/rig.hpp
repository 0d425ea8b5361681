#pragma once

#include <array>
#include <bit>
#include <deque>
#include <functional>
#include <vector>

#include <hwy/targets.h>

#include "frame/image.hpp"
#include "sim/memory/texture_unit.hpp"

namespace matiz::sim {

/// Calls `use` under each instruction set of this processor but its best.
inline void onEachOtherTarget(const std::function<void()>& use) {
  const int64_t all = hwy::SupportedTargets();
  for (int64_t rest = all & (all - 1); rest != 0; rest &= rest - 1) {
    hwy::SetSupportedTargetsForTest(rest);
    use();
  }
  hwy::SetSupportedTargetsForTest(0);
}

using Painter = std::function<frame::Texel(uint32_t x, uint32_t y, uint32_t z, uint32_t level)>;

inline frame::Texture paint(frame::Texture texture, const Painter& painter) {
  for (uint32_t level = 0; level < texture.levels; ++level) {
    frame::Image image = frame::Image::blank(texture.format, texture.levelSize(level));
    for (uint32_t i = 0; i < image.size.texels(); ++i) {
      const uint32_t x = i % image.size.width;
      const uint32_t y = i / image.size.width % image.size.height;
      const uint32_t z = i / image.size.width / image.size.height;
      image.set(x, y, z, painter(x, y, z, level));
    }
    texture.contents.push_back(frame::share(std::move(image.bytes)));
  }
  return texture;
}

inline frame::Frame frameWith(frame::Texture texture) {
  frame::Frame frame;
  frame.textures.add(std::move(texture));
  frame.steps.emplace_back(frame::ComputePass{});
  return frame;
}

/// A texture unit with the operands and results of one group of lanes.
struct Rig {
  using Column = std::array<Word, kGroupLanes>;

  explicit Rig(const frame::Texture& texture) : memory(frameWith(texture)) {
    type.dimension = texture.dimension;
    for (size_t i = 0; i < 4; ++i) operands.result[i] = results[i].data();
  }

  /// An operand that repeats these values over the lanes.
  template <class T = float>
  const Word* lanes(const std::vector<T>& values) {
    Column& column = columns.emplace_back();
    for (size_t i = 0; i < kGroupLanes; ++i) {
      column[i] = std::bit_cast<Word>(values[i % values.size()]);
    }
    return column.data();
  }

  template <class T = float>
  Rig& at(const std::vector<T>& coordinate) {
    for (size_t i = 0; i < coordinate.size(); ++i) {
      operands.coordinate[i] = lanes<T>({coordinate[i]});
    }
    return *this;
  }

  TextureUnit unit() const { return {memory, view, type, &sampler}; }
  ActiveLanes active() const { return {mask, 1}; }

  template <class T = float>
  std::array<T, 4> result(uint32_t lane = 0) const {
    std::array<T, 4> values;
    for (size_t i = 0; i < 4; ++i) values[i] = std::bit_cast<T>(results[i][lane]);
    return values;
  }
  std::array<float, 4> sample(TrafficMeter* meter = nullptr) const {
    unit().sample(operands, active(), meter);
    return result();
  }
  std::array<float, 4> gather() const {
    unit().gather(operands, active(), nullptr);
    return result();
  }
  std::array<float, 4> load() {
    outside = {};
    unit().load(operands, active(), nullptr, outside);
    return result();
  }

  Memory memory;
  frame::TextureView view{{0}};
  ir::TextureType type;
  frame::Sampler sampler;
  TextureOperands operands;
  LaneMask mask = LaneMask::first(kGroupLanes);
  LaneMask outside;
  std::deque<Column> columns;
  std::array<Column, 4> results{};
};

}  // namespace matiz::sim
