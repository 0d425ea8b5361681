#pragma once

#include "device/gles/buffers.hpp"
#include "device/gles/pipelines.hpp"
#include "device/gles/textures.hpp"

namespace matiz::device::gles {

/// What it takes to turn the next step of a valid frame into GL objects.
struct Loader {
  const Context& context;
  const frame::Frame& frame;
  const FramePipelines& pipelines;
  Buffers& buffers;
  Textures& textures;
};

}  // namespace matiz::device::gles
