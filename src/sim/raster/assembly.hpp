#pragma once

// From a draw's indices to the vertices that must be shaded, and the primitives between them.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "frame/pipeline.hpp"

namespace matiz::sim {

/// What a draw walks through, once for each instance: its indices, or else its vertices.
struct Elements {
  frame::Topology topology = frame::Topology::Triangles;
  uint32_t count = 0;
  std::span<const std::byte> indices;  ///< `count` of them, or none.
  uint32_t indexBytes = 0;
  uint32_t baseVertex = 0;  ///< Added to each index, or to each position where there are none.
  uint32_t instanceCount = 1;
  uint32_t firstInstance = 0;

  uint32_t verticesPerPrimitive() const;
  /// The primitives of one instance, with those that a strip's restart takes out.
  uint32_t slots() const;
};

uint64_t distinctVertices(const Elements& elements);

/// Consecutive slots, which may go on into later instances.
struct SlotRun {
  uint32_t instance = 0;
  uint32_t slot = 0;
  uint32_t count = 0;
  uint32_t stripStart = 0;  ///< The slot where the strip that `slot` is in began.
};

/// The run of at most `most` slots that follows `last`, if any are left. The first follows `{}`.
std::optional<SlotRun> nextRun(const Elements& elements, const SlotRun& last, uint32_t most);

struct VertexInvocation {
  uint32_t vertex = 0;
  uint32_t instance = 0;
};

struct Assembly {
  std::vector<VertexInvocation> invocations;
  /// For each vertex of each primitive, its invocation. The first gives the flat varyings.
  std::vector<uint32_t> corners;
};

/// Primitives share vertices within a group of at most `cacheSize` vertices and as many primitives,
/// after Kerbl et al., "Revisiting the Vertex Cache" (2018).
void assemble(const Elements& elements, const SlotRun& run, uint32_t cacheSize, Assembly& assembly);

}  // namespace matiz::sim
