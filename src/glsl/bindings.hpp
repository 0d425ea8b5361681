#pragma once

#include "glsl/qualifiers.hpp"

namespace matiz::glsl {

/// Notes where `layout(set, binding)` would have the `count` resources from `first` on.
void requestBindings(Context& context, const Qualifiers& qualifiers, uint32_t first,
                     uint64_t count);

/// Gives resources the bindings that they asked for, and moves the others out of their way. GL
/// numbers textures and blocks apart and WebGPU does not, so of two requests the first wins.
void assignBindings(Linkage& linkage);

}  // namespace matiz::glsl
