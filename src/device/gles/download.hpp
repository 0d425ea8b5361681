#pragma once

#include "device/gles/texture.hpp"

namespace matiz::device::gles {

/// One level of a single-sampled texture, upright and in its own format.
frame::Image download(const Context& context, const Texture& texture, uint32_t level);

}  // namespace matiz::device::gles
