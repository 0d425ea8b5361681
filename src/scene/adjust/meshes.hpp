#pragma once

// meshoptimizer on the draws of the render pass at `step`. A draw is left alone unless it is a list
// of triangles, from buffers that the frame does not write, whose shader reads no vertex index.

#include <memory>
#include <span>

#include "frame/frame.hpp"

namespace matiz::scene {

/// Keeps the meshes that were optimised, so that meeting one again costs only its copy.
struct MeshMemo;
std::shared_ptr<MeshMemo> makeMeshMemo();

/// Welds equal vertices. Triangles keep their order where they are blended. `memo` may be null.
void optimizeMeshes(frame::Frame& frame, size_t step, MeshMemo* memo);

void simplifyMeshes(frame::Frame& frame, size_t step, std::span<const uint32_t> draws,
                    double share);

/// How many vertices a GPU with a small cache shades: from 3, down to about 0.5. It is 0 where
/// there is no such draw.
double verticesPerTriangle(const frame::Frame& frame, size_t step);

}  // namespace matiz::scene
