#pragma once

#include "device/gles/loader.hpp"

namespace matiz::device::gles {

/// A draw's vertices, indices and counts.
class Geometry {
 public:
  Geometry(const Loader& loader, const frame::Draw& given);

  void draw() const;

 private:
  void putFirstVerticesLast(Buffers& buffers, const frame::Draw& draw);

  Object vertexArray_{glGenVertexArrays, glDeleteVertexArrays};
  frame::Topology topology_;
  uint32_t count_ = 0;
  uint32_t instances_ = 0;
  uint64_t start_ = 0;  ///< The first vertex, or the first byte of the indices.
  GLenum indexType_ = GL_NONE;
  GLint baseVertex_ = 0;
};

}  // namespace matiz::device::gles
