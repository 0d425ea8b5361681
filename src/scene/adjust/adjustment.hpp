#pragma once

// Changes to a whole frame that `optimize` finds and a scene file keeps.

#include <cstdint>
#include <memory>
#include <set>
#include <vector>

#include "frame/frame.hpp"

namespace matiz::scene {

struct MeshMemo;

struct Adjustment {
  enum class Kind : uint8_t {
    VertexCache,     ///< Meshes are indexed, and ordered for the vertex cache.
    DrawOrder,       ///< `indices` has each draw once.
    DiscardSamples,  ///< Of the attachments at `indices`, where depth comes after the colours.
    DropTarget,      ///< The colour attachments at `indices` are neither written nor kept.
    Simplify,        ///< The draws at `indices` keep about `share` of their triangles.
    Format,          ///< `texture` gets `format`. It is the one kind that is not about a pass.
  };

  Kind kind = Kind::VertexCache;
  size_t step = 0;
  std::vector<uint32_t> indices;
  double share = 1;
  frame::TextureId texture;
  ir::TextureFormat format = ir::TextureFormat::RGBA8Unorm;
  /// Of a VertexCache that is applied more than once; see meshes.hpp.
  std::shared_ptr<MeshMemo> memo;
};

/// Throws an input Error where it does not fit the frame. Resources keep their ids.
void adjust(frame::Frame& frame, const Adjustment& adjustment);

/// `id`, and all that it is resolved or copied to or from.
std::set<frame::TextureId> texturesOfOneFormat(const frame::Frame& frame, frame::TextureId id);

}  // namespace matiz::scene
