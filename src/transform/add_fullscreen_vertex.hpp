#pragma once

#include "ir/module.hpp"

namespace matiz::transform {

constexpr const char* kFullscreenVertex = "fullscreenVertex";

/// Adds a vertex stage whose first three vertices cover the target, counter-clockwise. It feeds
/// each varying of `fragment` by its VertexMeaning, with values that change over the screen so
/// that the shader does real work.
void addFullscreenVertex(ir::Module& module, const ir::EntryPoint& fragment);

}  // namespace matiz::transform
