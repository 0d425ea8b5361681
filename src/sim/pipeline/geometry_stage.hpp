#pragma once

#include <cstdint>
#include <vector>

#include "sim/pipeline/draw_plan.hpp"
#include "sim/raster/bins.hpp"

namespace matiz::sim {

/// A run of one draw's primitives, which one thread takes from indices to bins.
struct Chunk {
  static constexpr uint32_t kMostPrimitives = 2048;

  const DrawPlan* plan = nullptr;
  SlotRun run;
  uint64_t serial = 0;  ///< Within the pass.

  Geometry geometry;
  std::vector<Bin> bins;
};

/// One thread's part of the pipeline up to the rasteriser.
class GeometryStage {
 public:
  GeometryStage(const Gpu& gpu, Core& core, const TileGrid& grid)
      : gpu_(gpu), core_(core), binner_(grid) {}

  /// Fills in the chunk's geometry and bins.
  void run(Chunk& chunk);

 private:
  void meterIndices(const Chunk& chunk);
  void shade(Chunk& chunk);
  void feed(const DrawPlan& plan, Executor& executor, std::span<const VertexInvocation> batch);
  void fetch(const DrawPlan& plan, const DrawPlan::Attribute& link, Executor& executor,
             std::span<const VertexInvocation> batch);
  void collect(Chunk& chunk, const Executor& executor, size_t first, size_t count);

  const Gpu& gpu_;
  Core& core_;
  Binner binner_;
  Assembly assembly_;
  std::vector<ClipVertex> vertices_;
};

}  // namespace matiz::sim
