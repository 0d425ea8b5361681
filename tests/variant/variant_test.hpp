#pragma once

#include <gmock/gmock.h>

#include "ir/walk.hpp"
#include "support/frames/shader_scene.hpp"
#include "support/frames/shared_device.hpp"
#include "variant/experiment.hpp"
#include "variant/shader_uses.hpp"

namespace matiz::variant {

using test::mainImage;
using test::sceneOf;

inline frame::Frame vary(const frame::Frame& frame, Experiment experiment) {
  return std::get<frame::Frame>(makeVariant(frame, experiment));
}

inline size_t countOps(const frame::Frame& frame, ir::Op op) {
  const frame::Shader& shader = *shaderUses(frame, frame.steps.front()).back().shader;
  size_t count = 0;
  ir::walkReachable(*shader.module, shader.entry().function,
                    [&](ir::ValueId id) { count += (*shader.module)[id].op == op ? 1 : 0; });
  return count;
}

inline frame::TextureId findTexture(const frame::Frame& frame, const std::string& name) {
  for (const frame::TextureId id : frame.textures.ids()) {
    if (frame.textures[id].name == name) return id;
  }
  throw std::runtime_error("no texture is called " + name);
}

/// The frame with one channel of one texture moved by 0.3, at every level.
inline frame::Frame withChannelChanged(frame::Frame frame, frame::TextureId id, size_t channel) {
  frame::Texture& texture = frame.textures[id];
  for (frame::SharedBytes& level : texture.contents) {
    frame::Bytes bytes = *level;
    for (size_t at = 0; at < bytes.size(); at += info(texture.format).bytes) {
      frame::Texel texel = frame::decodeTexel(texture.format, &bytes[at]);
      texel[channel] += texel[channel] < 0.7 ? 0.3 : -0.3;
      frame::encodeTexel(texture.format, texel, &bytes[at]);
    }
    level = frame::share(std::move(bytes));
  }
  return frame;
}

}  // namespace matiz::variant
