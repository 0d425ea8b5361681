#pragma once

#include "ir/module.hpp"

namespace matiz::wgsl {

/// Gives each uniform buffer one named global, of a type that WGSL's rules lay out just as the
/// IR's did. Loose uniforms become the members of `uniforms`. What std140 stores otherwise than
/// WGSL (bools, matrices of two rows, arrays of small elements) is converted as it is loaded.
void layOutUniforms(ir::Module& module);

}  // namespace matiz::wgsl
