#pragma once

#include "ir/module.hpp"

namespace matiz::transform {

/// Makes a module that was written for one API's coordinates draw the same upright picture in the
/// other's. It converts clip depth, the fragment's y, y derivatives, and the rows of 2D textures
/// and their arrays. Winding and the point coordinate follow the picture, and need no change.
///
/// Where the fragment's y is used, the module gains a uniform with `isTargetHeight`, unless it has
/// one. A texel offset of -8 in y has no mirror image in either API, and is an input error.
void convertCoordinates(ir::Module& module, ir::Coordinates target);

}  // namespace matiz::transform
