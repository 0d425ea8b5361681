// A pass runs in rounds, so that its memory does not grow with its geometry. In each round the
// threads first share out chunks of primitives, and then the tiles that these touch.

#include <algorithm>
#include <deque>
#include <memory>
#include <numeric>

#include "frame/passes.hpp"
#include "sim/pipeline/fragment_stage.hpp"
#include "sim/pipeline/geometry_stage.hpp"

namespace matiz::sim {
namespace {

constexpr uint64_t kRoundPrimitives = 1 << 17;

class RenderRun {
 public:
  RenderRun(const Gpu& gpu, const frame::RenderPass& pass, PassCounts& counts)
      : gpu_(gpu),
        counts_(counts),
        canvas_(gpu.memory, pass, gpu.options.keepsMaps ? &counts.maps : nullptr),
        cores_(gpu, pass.draws.size(), canvas_.grid.size.height),
        stages_(gpu.team.size()),
        isSampled_(canvas_.grid.count(), true) {
    for (size_t call = 0; call < pass.draws.size(); ++call) {
      const DrawPlan& plan = plans_.emplace_back(gpu, cores_, pass, call);
      counts.draws.push_back({plan.pipeline.name, {.vertices = distinctVertices(plan.elements)}});
    }
    if (gpu.options.sampleLanes) sampleTiles(*gpu.options.sampleLanes);
  }

  void run() {
    for (bool isFirst = true; isFirst || nextCall_ < plans_.size(); isFirst = false) {
      const std::span<Chunk> chunks = cutRound();
      runGeometry(chunks);
      drawTiles(chunks, isFirst, nextCall_ == plans_.size());
    }
    canvas_.countPixels(counts_);
    cores_.addTo(counts_);
  }

 private:
  struct Stages {
    Stages(const Gpu& gpu, Core& core, Canvas& canvas)
        : geometry(gpu, core, canvas.grid), fragment(gpu, core, canvas) {}

    GeometryStage geometry;
    FragmentStage fragment;
  };

  struct TileBin {
    const Chunk* chunk = nullptr;
    const Bin* bin = nullptr;
  };

  Stages& stagesOf(uint32_t thread) {
    if (!stages_[thread]) stages_[thread] = std::make_unique<Stages>(gpu_, cores_[thread], canvas_);
    return *stages_[thread];
  }

  void sampleTiles(uint64_t lanes) {
    const auto pixels = static_cast<double>(canvas_.grid.size.texels());
    isSampled_ = canvas_.grid.sample(static_cast<double>(lanes) / pixels);
    double sampled = 0;
    for (uint32_t tile = 0; tile < isSampled_.size(); ++tile) {
      const Box box = canvas_.grid.box(tile);
      if (isSampled_[tile]) sampled += box.width() * box.height();
    }
    counts_.sampledShare = sampled / pixels;
  }

  /// Chunks are used again, so that they keep their memory.
  std::span<Chunk> cutRound() {
    size_t used = 0;
    for (uint64_t primitives = 0; nextCall_ < plans_.size();) {
      const DrawPlan& plan = plans_[nextCall_];
      const std::optional<SlotRun> run = nextRun(plan.elements, lastRun_, Chunk::kMostPrimitives);
      if (!run) {
        lastRun_ = {};
        ++nextCall_;
        continue;
      }
      primitives += run->count;
      if (primitives > kRoundPrimitives) break;
      if (used == chunks_.size()) chunks_.emplace_back();
      Chunk& chunk = chunks_[used++];
      chunk.plan = &plan;
      chunk.run = lastRun_ = *run;
      chunk.serial = chunksSoFar_++;
    }
    return std::span(chunks_).first(used);
  }

  void runGeometry(std::span<Chunk> chunks) {
    const bool inOrder = std::ranges::any_of(
        chunks, [](const Chunk& chunk) { return chunk.plan->vertex.dependsOnOrder; });
    gpu_.team.forEach(chunks.size(), inOrder, [&](size_t index, uint32_t thread) {
      stagesOf(thread).geometry.run(chunks[index]);
    });
  }

  /// A counting sort, which keeps each tile's bins in the order of drawing.
  void sortBins(std::span<const Chunk> chunks) {
    tileStarts_.assign(canvas_.grid.count() + 1, 0);
    for (const Chunk& chunk : chunks) {
      for (const Bin& bin : chunk.bins) tileStarts_[bin.tile + 1] += isSampled_[bin.tile] ? 1 : 0;
    }
    std::partial_sum(tileStarts_.begin(), tileStarts_.end(), tileStarts_.begin());
    tileBins_.resize(tileStarts_.back());
    std::vector<size_t> next = tileStarts_;
    for (const Chunk& chunk : chunks) {
      for (const Bin& bin : chunk.bins) {
        if (isSampled_[bin.tile]) tileBins_[next[bin.tile]++] = {&chunk, &bin};
      }
    }
  }

  void drawTiles(std::span<const Chunk> chunks, bool isFirstRound, bool isLastRound) {
    sortBins(chunks);
    const bool inOrder = std::ranges::any_of(chunks, [](const Chunk& chunk) {
      return chunk.plan->fragment != nullptr && chunk.plan->fragment->dependsOnOrder;
    });
    gpu_.team.forEach(canvas_.grid.count(), inOrder, [&](size_t tile, uint32_t thread) {
      const std::span<const TileBin> bins(tileBins_.data() + tileStarts_[tile],
                                          tileBins_.data() + tileStarts_[tile + 1]);
      if (bins.empty() && !isFirstRound && !isLastRound) return;
      FragmentStage& stage = stagesOf(thread).fragment;
      stage.beginTile(static_cast<uint32_t>(tile), isFirstRound);
      for (const TileBin& entry : bins) {
        const Geometry& geometry = entry.chunk->geometry;
        forEachBit(entry.bin->primitives, [&](uint32_t bit) {
          stage.draw(*entry.chunk->plan, geometry, geometry.primitives[entry.bin->first + bit]);
        });
      }
      stage.endTile(isLastRound);
    });
  }

  const Gpu& gpu_;
  PassCounts& counts_;
  Canvas canvas_;
  Cores cores_;
  std::deque<DrawPlan> plans_;
  std::vector<std::unique_ptr<Stages>> stages_;
  std::vector<bool> isSampled_;

  size_t nextCall_ = 0;
  SlotRun lastRun_;
  uint64_t chunksSoFar_ = 0;
  std::vector<Chunk> chunks_;
  std::vector<size_t> tileStarts_;
  std::vector<TileBin> tileBins_;
};

}  // namespace

void runPass(const Gpu& gpu, const frame::RenderPass& pass, PassCounts& counts) {
  const frame::Target target = frame::targetOf(gpu.memory.frame(), pass);
  counts.size = target.size;
  counts.samples = target.samples;
  RenderRun(gpu, pass, counts).run();
}

}  // namespace matiz::sim
