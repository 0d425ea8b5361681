#pragma once

#include "ir/module.hpp"

namespace matiz::transform {

/// For a target with half the pixels each way: gives each fragment the position of a pixel of the
/// full target, so that it shades the same picture with no uniform changed. Needs separateCallTree.
void doubleFragCoord(ir::Module& module, ir::EntryPoint& entry);

}  // namespace matiz::transform
