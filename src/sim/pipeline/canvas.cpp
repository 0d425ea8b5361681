#include "sim/pipeline/canvas.hpp"

#include <bit>
#include <cstring>

#include "frame/passes.hpp"

namespace matiz::sim {

Canvas::Canvas(const Memory& memory, const frame::RenderPass& renderPass, PixelMaps* pixelMaps)
    : pass(renderPass),
      grid{frame::targetOf(memory.frame(), pass).size},
      samples(frame::targetOf(memory.frame(), pass).samples),
      marks(size_t{grid.count()} * kTileQuads),
      lanesSoFar(grid.count()),
      maps(pixelMaps) {
  for (const frame::ColorAttachment& color : pass.colors) {
    colors.push_back(Attachment::of(memory, color.view));
    resolves.emplace_back();
    if (color.resolve) resolves.back() = Attachment::of(memory, *color.resolve);
  }
  if (pass.depth) depth = Attachment::of(memory, pass.depth->view);
  if (maps == nullptr) return;
  const size_t pixels = grid.size.texels();
  maps->cost.resize(pixels);
  maps->lostOperations.resize(pixels);
  maps->fragments.resize(pixels);
  maps->helperLanes.resize(pixels);
  maps->isEdge.resize(pixels);
  maps->hasHazard.resize(pixels);
}

void Canvas::clearColors(uint32_t tile) const {
  for (size_t i = 0; i < colors.size(); ++i) {
    const frame::ColorAttachment& color = pass.colors[i];
    if (color.load == frame::LoadOp::Clear) clear(colors[i], grid.box(tile), color.clear);
  }
}

void Canvas::storeColors(uint32_t tile) const {
  for (size_t i = 0; i < colors.size(); ++i) {
    if (resolves[i]) resolve(colors[i], *resolves[i], grid.box(tile));
    if (pass.colors[i].store == frame::StoreOp::Discard) clear(colors[i], grid.box(tile), {});
  }
}

void Canvas::countPixels(PassCounts& counts) const {
  uint64_t covered = 0;
  uint64_t edges = 0;
  // Four quads at a time.
  constexpr auto kShaded =
      std::bit_cast<uint16_t>(QuadMarks{.shaded = 0xF}) * 0x0001'0001'0001'0001U;
  for (size_t i = 0; i < marks.size(); i += 4) {
    uint64_t word = 0;
    std::memcpy(&word, &marks[i], sizeof word);
    covered += std::popcount(word & kShaded);
    if (samples > 1) edges += std::popcount(word & ~kShaded);
  }
  counts.coveredPixels = covered;
  counts.edgePixels = edges;
  if (maps == nullptr || edges == 0) return;

  for (uint32_t tile = 0; tile < grid.count(); ++tile) {
    const Box box = grid.box(tile);
    for (uint32_t quad = 0; quad < kTileQuads; ++quad) {
      forEachBit(marks[(size_t{tile} * kTileQuads) + quad].edge, [&](uint32_t pixel) {
        const size_t x = box.left + (quad % (kTileSide / 2) * 2) + (pixel % 2);
        const size_t y = box.top + (quad / (kTileSide / 2) * 2) + (pixel / 2);
        maps->isEdge[(y * grid.size.width) + x] = 1;
      });
    }
  }
}

}  // namespace matiz::sim
