#pragma once

// What the variants share. Each works on a frame whose only step is a pass.

#include <functional>

#include "frame/frame.hpp"

namespace matiz::variant {

using ShaderEdit = std::function<void(ir::Module&, ir::EntryPoint&)>;

/// A copy of `shader` in a module of its own, after transform::separateCallTree and `edit`.
frame::Shader edited(const frame::Shader& shader, const ShaderEdit& edit);

/// Applies `edit` once to each fragment or compute shader of the pass, and binds the scratch buffer
/// of a compute shader that has gained one.
void editShading(frame::Frame& frame, const ShaderEdit& edit);

/// Binds `buffer` wherever transform::addScratchBuffer has given `shader` one.
void bindScratch(frame::Dispatch& dispatch, const frame::Shader& shader, frame::BufferId buffer);

}  // namespace matiz::variant
