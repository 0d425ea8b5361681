#pragma once

// A Frame's enumerations in GL's terms.

#include <epoxy/gl.h>

#include "frame/frame.hpp"

namespace matiz::device::gles {

/// How GL stores a format, and how it takes its texels. BGRA is stored as RGBA.
struct Format {
  GLenum internal = GL_NONE;
  GLenum channels = GL_NONE;
  GLenum type = GL_NONE;
};

Format toGl(ir::TextureFormat format);
GLenum toGl(const frame::VertexFormat& format);
GLenum toGl(frame::Topology topology);
GLenum toGl(frame::Compare compare);
GLenum toGl(frame::StencilOp op);
GLenum toGl(frame::BlendOp op);
GLenum toGl(frame::BlendFactor factor);
GLenum toGl(frame::Wrap wrap);

constexpr bool isInteger(ir::Encoding encoding) {
  return encoding == ir::Encoding::Uint || encoding == ir::Encoding::Sint;
}

}  // namespace matiz::device::gles
