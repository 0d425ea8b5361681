#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sim/pipeline/fragment_ports.hpp"

namespace matiz::sim {

/// One thread's part of the pipeline from the rasteriser on. It draws one tile at a time.
///
/// Quads wait in a queue of a fixed size, which is shaded when it is full and when the draw or the
/// tile changes. Waves are cut from the queue, so the size of a batch changes no count.
class FragmentStage {
 public:
  FragmentStage(const Gpu& gpu, Core& core, Canvas& canvas);

  /// A pass may visit a tile several times. The first visit clears it, and the last stores it.
  void beginTile(uint32_t tile, bool isFirstVisit);
  /// The geometry must last until the end of the tile.
  void draw(const DrawPlan& plan, const Geometry& geometry, const Primitive& primitive);
  void endTile(bool isLastVisit);

 private:
  static constexpr size_t kQueueQuads = kMostLanes / kQuadLanes;

  /// A primitive with quads in the queue.
  struct Source {
    const Geometry* geometry = nullptr;
    const Primitive* primitive = nullptr;
    Planes planes;
    size_t first = 0;
    size_t end = 0;
  };

  void use(const DrawPlan& plan);
  std::span<Quad> testEarly(std::span<Quad> quads, const Source& source);
  void enqueue(std::span<const Quad> quads, const Source& source);
  void drain();

  void shade(size_t first, size_t end);
  /// Calls `visit` with each source that has quads in that part of the queue, and their range.
  template <class Visit>
  void forEachSource(size_t first, size_t end, const Visit& visit) const;
  void admit(std::span<const Quad> quads);
  void addToMaps(std::span<const Quad> quads, const BatchCounts& counts) const;
  void dropSamples(std::span<Quad> quads);
  void testLate(size_t first, size_t end);
  void markEdges(std::span<const Quad> quads, bool keepsEdges);

  const Gpu& gpu_;
  Core& core_;
  Canvas& canvas_;

  uint32_t tile_ = 0;
  Box box_;
  QuadMarks* marks_ = nullptr;
  DepthTile depth_;
  ColorWriter colorWriter_;

  const DrawPlan* plan_ = nullptr;
  WorkCounts* work_ = nullptr;
  Executor* executor_ = nullptr;
  const FragmentPorts* ports_ = nullptr;
  std::vector<std::optional<FragmentPorts>> portsByCall_;
  size_t batchQuads_ = 0;

  std::array<Quad, kTileQuads> covered_;
  std::array<Quad, kQueueQuads> queue_;
  size_t queued_ = 0;
  std::vector<Source> sources_;
  /// By quad of the tile: the samples whose depth a quad in the queue may yet write.
  std::array<Coverage, kTileQuads> unsettled_{};
  Batch batch_;
  const Quad* batchStart_ = nullptr;
};

}  // namespace matiz::sim
