#include "device/gles/geometry.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "device/gles/enums.hpp"
#include "ir/walk.hpp"
#include "transform/entry_point.hpp"

namespace matiz::device::gles {
namespace {

constexpr uint32_t kRestart = UINT32_MAX;

/// GL passes an offset into a buffer as a pointer.
const void* asPointer(uint64_t offset) {
  return std::bit_cast<const void*>(static_cast<uintptr_t>(offset));
}

uint32_t indexBytes(const frame::Indices& indices) {
  return indices.format == frame::IndexFormat::Uint16 ? 2 : 4;
}

frame::Draw withCounts(const Buffers& buffers, frame::Draw draw) {
  if (!draw.indirect) return draw;
  std::array<uint32_t, 5> words{};
  buffers.read(*draw.indirect, std::as_writable_bytes(std::span(words)));
  draw.count = words[0];
  draw.instanceCount = words[1];
  draw.first = words[2];
  draw.firstInstance = words[draw.indices ? 4 : 3];
  if (draw.indices) draw.indices->baseVertex = static_cast<int32_t>(words[3]);
  return draw;
}

bool readsInstanceIndex(const frame::Shader& vertex) {
  const ir::GlobalId index = transform::findBuiltin(*vertex.module, vertex.entry().inputs,
                                                    ir::BuiltinValue::InstanceIndex);
  return index &&
         std::ranges::count(ir::usedGlobals(*vertex.module, vertex.entry().function), index) > 0;
}

bool hasFlatTriangles(const frame::RenderPipeline& pipeline) {
  const bool drawsTriangles = pipeline.topology == frame::Topology::Triangles ||
                              pipeline.topology == frame::Topology::TriangleStrip;
  return drawsTriangles && pipeline.fragment &&
         std::ranges::any_of(pipeline.fragment->entry().inputs, [&](ir::GlobalId id) {
           const ir::StageIo& io = (*pipeline.fragment->module)[id].io;
           return io.builtin == ir::BuiltinValue::None &&
                  io.interpolation == ir::Interpolation::Flat;
         });
}

/// Not every driver checks this itself.
void checkStrides(const Context& context, const frame::RenderPipeline& pipeline) {
  GLint most = 2048;
  if (context.has().es31) glGetIntegerv(GL_MAX_VERTEX_ATTRIB_STRIDE, &most);
  for (const frame::VertexLayout& layout : pipeline.vertexLayouts) {
    if (layout.stride <= static_cast<uint32_t>(most)) continue;
    throw deviceError("{} could not build pipeline '{}': a vertex may have {} bytes at most",
                      context.info().name, pipeline.name, most);
  }
}

void feed(const frame::VertexLayout& layout, uint64_t start, const frame::Draw& draw) {
  // GL takes a stride of 0 to mean "packed", so a constant is an instance that never ends.
  uint32_t divisor = layout.perInstance ? 1 : 0;
  if (layout.stride == 0) divisor = draw.instanceCount;
  if (layout.perInstance) start += uint64_t{draw.firstInstance} * layout.stride;
  for (const auto& [location, format, offset] : layout.attributes) {
    const void* pointer = asPointer(start + offset);
    if (isInteger(format.encoding)) {
      glVertexAttribIPointer(location, format.components, toGl(format), layout.stride, pointer);
    } else {
      const GLboolean isNormalized = format.encoding == ir::Encoding::Float ? GL_FALSE : GL_TRUE;
      glVertexAttribPointer(location, format.components, toGl(format), isNormalized, layout.stride,
                            pointer);
    }
    glVertexAttribDivisor(location, divisor);
    glEnableVertexAttribArray(location);
  }
}

std::vector<uint32_t> indicesOf(const Buffers& buffers, const frame::Draw& draw) {
  std::vector<uint32_t> indices(draw.count);
  if (!draw.indices) {
    std::iota(indices.begin(), indices.end(), draw.first);
    return indices;
  }
  frame::BufferRange range = draw.indices->buffer;
  range.offset += uint64_t{draw.first} * indexBytes(*draw.indices);
  if (draw.indices->format == frame::IndexFormat::Uint32) {
    buffers.read(range, std::as_writable_bytes(std::span(indices)));
    return indices;
  }
  std::vector<uint16_t> narrow(draw.count);
  buffers.read(range, std::as_writable_bytes(std::span(narrow)));
  return {narrow.begin(), narrow.end()};
}

}  // namespace

Geometry::Geometry(const Loader& loader, const frame::Draw& given)
    : topology_(loader.frame.renderPipelines[given.pipeline].topology) {
  const frame::RenderPipeline& pipeline = loader.frame.renderPipelines[given.pipeline];
  const frame::Draw draw = withCounts(loader.buffers, given);
  count_ = draw.count;
  instances_ = draw.instanceCount;
  start_ = draw.first;
  if (draw.firstInstance != 0 && readsInstanceIndex(pipeline.vertex)) {
    throw unsupported("an instance index that does not start at 0");
  }

  checkStrides(loader.context, pipeline);
  glBindVertexArray(vertexArray_.name());
  for (size_t i = 0; i < pipeline.vertexLayouts.size(); ++i) {
    glBindBuffer(GL_ARRAY_BUFFER, loader.buffers.nameOf(draw.vertexBuffers[i].buffer));
    feed(pipeline.vertexLayouts[i], draw.vertexBuffers[i].offset, draw);
  }
  if (draw.indices) baseVertex_ = draw.indices->baseVertex;
  if (baseVertex_ != 0 && !loader.context.has().baseVertex) {
    throw unsupported("a base vertex before OpenGL ES 3.2");
  }
  if (hasFlatTriangles(pipeline)) {
    putFirstVerticesLast(loader.buffers, draw);
  } else if (draw.indices) {
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, loader.buffers.nameOf(draw.indices->buffer.buffer));
    indexType_ = indexBytes(*draw.indices) == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT;
    start_ = draw.indices->buffer.offset + (start_ * indexBytes(*draw.indices));
  }
  loader.context.check(fmt::format("build pipeline '{}'", pipeline.name));
}

/// A flat varying comes from a triangle's first vertex in a Frame, and from its last in GL. Turning
/// each triangle keeps their order and their winding.
void Geometry::putFirstVerticesLast(Buffers& buffers, const frame::Draw& draw) {
  const std::vector<uint32_t> given = indicesOf(buffers, draw);
  const bool isStrip = frame::isStrip(topology_);
  const bool isNarrow = draw.indices && indexBytes(*draw.indices) == 2;
  const uint32_t restart = isNarrow ? UINT16_MAX : kRestart;
  std::vector<uint32_t> turned;
  size_t stripStart = 0;
  for (size_t i = 0; i + 2 < given.size(); i += isStrip ? 1 : 3) {
    if (given[i] == restart) stripStart = i + 1;
    if (isStrip && std::count(&given[i], &given[i] + 3, restart) > 0) continue;
    const size_t odd = isStrip ? (i - stripStart) % 2 : 0;
    turned.insert(turned.end(), {given[i + 1 + odd], given[i + 2 - odd], given[i]});
  }
  const auto bytes = std::as_bytes(std::span(turned));
  glBindBuffer(
      GL_ELEMENT_ARRAY_BUFFER,
      buffers.upload({"indices", bytes.size(), frame::share({bytes.begin(), bytes.end()})}));
  topology_ = frame::Topology::Triangles;
  count_ = static_cast<uint32_t>(turned.size());
  start_ = 0;
  indexType_ = GL_UNSIGNED_INT;
}

void Geometry::draw() const {
  glBindVertexArray(vertexArray_.name());
  const GLenum mode = toGl(topology_);
  if (indexType_ == GL_NONE) return glDrawArraysInstanced(mode, start_, count_, instances_);

  (frame::isStrip(topology_) ? glEnable : glDisable)(GL_PRIMITIVE_RESTART_FIXED_INDEX);
  if (baseVertex_ == 0) {
    return glDrawElementsInstanced(mode, count_, indexType_, asPointer(start_), instances_);
  }
  glDrawElementsInstancedBaseVertex(mode, count_, indexType_, asPointer(start_), instances_,
                                    baseVertex_);
}

}  // namespace matiz::device::gles
