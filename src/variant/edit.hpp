#pragma once

// What the variants share.

#include <functional>

#include "frame/frame.hpp"

namespace matiz::variant {

using ShaderEdit = std::function<void(ir::Module&, ir::EntryPoint&)>;

/// A copy of `shader` in a module of its own, after transform::separateCallTree and `edit`.
frame::Shader edited(const frame::Shader& shader, const ShaderEdit& edit);

/// The pass of a frame that has just that one step.
const frame::RenderPass& onlyPass(const frame::Frame& frame);
frame::RenderPass& onlyPass(frame::Frame& frame);

/// Applies `edit` to the fragment shader of each pipeline that the only pass draws with.
void editFragmentShaders(frame::Frame& frame, const ShaderEdit& edit);

}  // namespace matiz::variant
