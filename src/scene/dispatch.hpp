#pragma once

#include "scene/inputs.hpp"

namespace matiz::scene {

/// Adds a pass that runs `shader` once on `inputs`. The first storage texture that it writes, if
/// any, becomes the frame's output. Unless `workgroups` is given, they cover that texture, or
/// `size` if they have rows, or else the elements of the buffers.
void addComputePass(Scene& scene, const std::string& name, frame::Shader shader,
                    const Inputs& inputs, frame::Extent size,
                    std::optional<std::array<uint32_t, 3>> workgroups);

}  // namespace matiz::scene
