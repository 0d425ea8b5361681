#pragma once

#include "ir/module.hpp"

namespace matiz::glsl::writing {

/// Leaves only TextureSample, TextureLoad and TextureSize, with GLSL's operands and results: the
/// coordinate holds the layer and the reference, integers are signed, a 1D texture is a 2D one of
/// one row, and depth that is not compared is a colour. The result is no longer valid IR.
void legalizeTextures(ir::Module& module);

}  // namespace matiz::glsl::writing
