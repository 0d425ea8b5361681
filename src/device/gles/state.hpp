#pragma once

#include <vector>

#include "device/gles/loader.hpp"

namespace matiz::device::gles {

/// The fixed-function state of a draw, in GL's coordinates. The defaults test and mask nothing.
struct State {
  frame::Viewport viewport;
  std::optional<frame::Rect> scissor;
  frame::Winding frontFace = frame::Winding::CounterClockwise;
  frame::Cull cull = frame::Cull::None;
  std::optional<frame::DepthStencilState> depthStencil;
  uint32_t stencilReference = 0;
  std::vector<frame::ColorState> colors{{}};  ///< One stands for all.
  std::array<double, 4> blendConstant{};
  uint32_t sampleMask = UINT32_MAX;
  bool alphaToCoverage = false;
  bool rasterizes = true;

  /// Throws an input Error where it needs a later version of GLES.
  static State of(const Loader& loader, const frame::RenderPass& pass, const frame::Draw& draw);

  void set(const Context& context) const;
  bool operator==(const State&) const = default;
};

}  // namespace matiz::device::gles
