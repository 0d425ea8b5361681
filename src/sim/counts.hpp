#pragma once

// What the simulator counts. Nothing here depends on threads, batch size or instruction set.

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "frame/frame.hpp"
#include "sim/shader_counts.hpp"

namespace matiz::sim {

/// Triangles by area after clipping: under 1 pixel, then under 4, 16, 64, 256, 1024, and the rest.
using TriangleSizes = std::array<uint64_t, 7>;

/// Of a draw or a dispatch, or summed over a pass.
struct WorkCounts {
  uint64_t vertices = 0;  ///< Distinct ones that the draw uses, in each instance.
  uint64_t vertexInvocations = 0;
  uint64_t triangles = 0;  ///< As submitted; `lines` and `points` likewise.
  uint64_t lines = 0;
  uint64_t points = 0;
  uint64_t culledTriangles = 0;  ///< Facing away, without area, or wholly outside the view.
  TriangleSizes triangleSizes{};

  uint64_t fragments = 0;  ///< Shaded, with helper lanes left out.
  uint64_t quads = 0;
  uint64_t helperLanes = 0;
  /// Shaded fragments that cover only some of their pixel's samples.
  uint64_t partialFragments = 0;
  uint64_t earlyRejections = 0;  ///< Failed the depth or stencil test, and were not shaded.
  uint64_t lateRejections = 0;   ///< Were shaded, and failed it afterwards.
  uint64_t discards = 0;
  /// Fragments that reached the depth test, those that wrote depth, and those that were blended.
  uint64_t depthTests = 0;
  uint64_t depthWrites = 0;
  uint64_t blends = 0;

  uint64_t computeInvocations = 0;

  /// Over all stages; see ShaderCounts.
  uint64_t operations = 0;
  uint64_t flops = 0;

  WorkCounts& operator+=(const WorkCounts& other);
};

struct DrawCounts {
  std::string pipeline;
  WorkCounts work;
};

/// What a pass asks of one texture or buffer in one role.
struct ResourceTraffic {
  enum class Role : uint8_t { Read, Write, Geometry, Attachment };

  std::string name;
  Role role = Role::Read;
  frame::TextureId texture;  ///< One of the two.
  frame::BufferId buffer;
  uint64_t requested = 0;  ///< Counted.
  uint64_t touched = 0;    ///< Counted: the distinct cache lines, in bytes.
  uint64_t moved = 0;      ///< Modelled: to or from the device's memory.
};

/// One value for each pixel of a render pass, top row first.
struct PixelMaps {
  std::vector<float> cost;            ///< Operations of the waves that it was in.
  std::vector<float> lostOperations;  ///< The part of that which masked lanes sat out.
  std::vector<uint16_t> fragments;
  std::vector<uint16_t> helperLanes;
  std::vector<uint8_t> isEdge;
  std::vector<uint8_t> hasHazard;
};

struct PassCounts {
  std::string name;
  size_t step = 0;  ///< Where it is in the frame.
  frame::Extent size;
  uint32_t samples = 1;

  WorkCounts work;
  std::vector<DrawCounts> draws;  ///< Or dispatches.
  uint64_t coveredPixels = 0;     ///< With at least one shaded fragment.
  /// Whose samples do not all come from one fragment when the pass ends.
  uint64_t edgePixels = 0;

  std::vector<ShaderCounts> shaders;
  std::vector<ResourceTraffic> traffic;
  PixelMaps maps;  ///< Empty unless asked for.

  /// The share of the pass's tiles or workgroups that ran. Counts are of those alone, but for
  /// those of vertices and primitives, which all run.
  double sampledShare = 1;
};

struct FrameCounts {
  std::vector<PassCounts> passes;  ///< In the frame's order.
};

}  // namespace matiz::sim
