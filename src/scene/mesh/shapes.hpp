#pragma once

#include "scene/mesh/model.hpp"

namespace matiz::scene::mesh {

/// Of radius 1, in 64 slices and 32 stacks. The middle of the image faces +z.
Primitive makeSphere();
/// Two triangles from -1 to 1 in x and y, which face +z.
Primitive makePlane();

}  // namespace matiz::scene::mesh
