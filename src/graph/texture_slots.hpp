#pragma once

#include "graph/node_data.hpp"

namespace matiz::graph {

/// The operands that a texture operation may have. Its immediate has a bit for each that it has.
enum TextureSlot : uint8_t {
  kTextureSlot,
  kCoordinateSlot,
  kLayerSlot,
  kReferenceSlot,
  kLevelSlot,
  kBiasSlot,
  kDdxSlot,
  kDdySlot,
  kOffsetSlot,
  kTexelSlot,
  kTextureSlotCount,
};

inline bool hasSlot(const NodeData& access, TextureSlot slot) {
  return (access.immediate >> slot & 1) != 0;
}

/// Whether it takes its mip level from its neighbours' coordinates.
inline bool hasImplicitLevel(const NodeData& node) {
  return node.is(Op::TextureSample) && !hasSlot(node, kLevelSlot) && !hasSlot(node, kDdxSlot);
}

}  // namespace matiz::graph
