#include "sim/memory/attachments.hpp"

#include <algorithm>
#include <cmath>

#include "frame/passes.hpp"

namespace matiz::sim {
namespace {

/// What a pass does to one attachment. Reads and writes are in fragments.
struct AttachmentUse {
  frame::TextureId texture;
  double reads = 0;
  double writes = 0;
  bool loads = false;
  bool stores = false;
  bool resolves = false;
};

class AttachmentModel {
 public:
  AttachmentModel(const frame::Frame& frame, const DeviceProfile& profile, const PassCounts& counts)
      : frame_(frame),
        profile_(profile),
        counts_(counts),
        pixels_(counts.size.texels() * counts.sampledShare),
        extraSamples_(counts.edgePixels * (counts.samples - 1.0)) {}

  ResourceTraffic attachment(const AttachmentUse& use) const {
    // A pass with no fragment shader covers no pixels, but still tests and writes depth.
    const double reached = counts_.coveredPixels != 0 ? counts_.coveredPixels : pixels_;
    const double covered = std::min(reached, std::max(use.reads, use.writes));
    return entry(use.texture, use.reads + use.writes, covered * counts_.samples,
                 profile_.tileBytes != 0 ? movedByTiles(use) : movedDirectly(use, covered));
  }

  ResourceTraffic resolveTarget(frame::TextureId texture) const {
    return entry(texture, pixels_, pixels_, pixels_);
  }

  /// A tiler first writes each position, and an index for each tile that a triangle overlaps, and
  /// later reads them back.
  ResourceTraffic tileLists(frame::Extent tile) const {
    constexpr double kPositionBytes = 16;
    constexpr double kIndexBytes = 4;
    const WorkCounts& work = counts_.work;
    const double primitives = work.triangles - work.culledTriangles + work.lines + work.points;
    const double area = std::max(work.fragments + work.earlyRejections, work.depthTests) /
                        (counts_.sampledShare * std::max(primitives, 1.0));
    const double tilesEach = std::pow(1 + std::sqrt(area / tile.texels()), 2);
    const double bytes =
        (kPositionBytes * work.vertexInvocations) + (kIndexBytes * primitives * tilesEach);
    return {.name = "tile lists",
            .role = ResourceTraffic::Role::Geometry,
            .moved = static_cast<uint64_t>(std::llround(2 * bytes * counts_.sampledShare))};
  }

 private:
  double texelBytes(frame::TextureId texture) const {
    return ir::info(frame_.textures[texture].format).bytes;
  }

  /// All work stays on the chip, and only whole loads and stores reach memory.
  double movedByTiles(const AttachmentUse& use) const {
    return pixels_ * counts_.samples * ((use.loads ? 1 : 0) + (use.stores ? 1 : 0));
  }

  /// A clear is free, and a pixel whose samples agree is stored as one.
  double movedDirectly(const AttachmentUse& use, double covered) const {
    const double resolved = use.resolves ? pixels_ + extraSamples_ : 0;
    if (covered == 0) return resolved;
    const double perPixel = std::min<double>(1 + (extraSamples_ / covered), counts_.samples);
    const double firstReads = std::min(use.reads, covered);
    const double firstWrites = std::min(use.writes, covered);
    const double footprint = covered * perPixel * texelBytes(use.texture) / counts_.sampledShare;
    const double again =
        (use.reads - firstReads + use.writes - firstWrites) * missShare(profile_, footprint);
    return (((use.loads ? firstReads : 0) + firstWrites + again) * perPixel) + resolved;
  }

  /// From numbers of texels.
  ResourceTraffic entry(frame::TextureId texture, double requested, double touched,
                        double moved) const {
    const auto bytes = [&](double texels) {
      return static_cast<uint64_t>(std::llround(texels * texelBytes(texture)));
    };
    return {.name = frame_.textures[texture].name,
            .role = ResourceTraffic::Role::Attachment,
            .texture = texture,
            .requested = bytes(requested),
            .touched = bytes(touched),
            .moved = bytes(moved)};
  }

  const frame::Frame& frame_;
  const DeviceProfile& profile_;
  const PassCounts& counts_;
  double pixels_;
  double extraSamples_;  ///< That edge pixels hold beyond one each.
};

}  // namespace

double missShare(const DeviceProfile& profile, double bytesBetween) {
  const auto cache = static_cast<double>(profile.cacheBytes);
  return bytesBetween <= cache ? 0 : 1 - (cache / bytesBetween);
}

frame::Extent tileSize(const frame::Frame& frame, const frame::RenderPass& pass,
                       const DeviceProfile& profile) {
  const auto bytesOf = [&](const frame::TextureView& view) {
    const frame::Texture& texture = frame.textures[view.texture];
    return ir::info(texture.format).bytes * texture.samples;
  };
  uint64_t pixelBytes = pass.depth ? bytesOf(pass.depth->view) : 0;
  for (const frame::ColorAttachment& color : pass.colors) pixelBytes += bytesOf(color.view);
  frame::Extent tile{32, 32};
  while (tile.texels() > 1 && tile.texels() * pixelBytes > profile.tileBytes) {
    (tile.height == tile.width ? tile.height : tile.width) /= 2;
  }
  return tile;
}

std::vector<ResourceTraffic> modelAttachments(const frame::Frame& frame,
                                              const frame::RenderPass& pass,
                                              const DeviceProfile& profile,
                                              const PassCounts& counts) {
  using frame::LoadOp;
  using frame::StoreOp;
  const AttachmentModel model(frame, profile, counts);
  const WorkCounts& work = counts.work;
  const uint64_t kept =
      work.fragments - std::min(work.fragments, work.lateRejections + work.discards);
  std::vector<ResourceTraffic> traffic;
  for (const frame::ColorAttachment& color : pass.colors) {
    traffic.push_back(model.attachment({.texture = color.view.texture,
                                        .reads = static_cast<double>(work.blends),
                                        .writes = static_cast<double>(kept),
                                        .loads = color.load == LoadOp::Load,
                                        .stores = color.store == StoreOp::Store,
                                        .resolves = color.resolve.has_value()}));
    if (color.resolve) traffic.push_back(model.resolveTarget(color.resolve->texture));
  }
  if (const auto& depth = pass.depth) {
    const bool stencil = frame::hasStencil(frame.textures[depth->view.texture].format);
    const bool loads =
        depth->load == LoadOp::Load || (stencil && depth->stencilLoad == LoadOp::Load);
    const bool stores =
        depth->store == StoreOp::Store || (stencil && depth->stencilStore == StoreOp::Store);
    traffic.push_back(model.attachment({.texture = depth->view.texture,
                                        .reads = static_cast<double>(work.depthTests),
                                        .writes = static_cast<double>(work.depthWrites),
                                        .loads = loads || depth->readOnly,
                                        .stores = stores && !depth->readOnly}));
  }
  if (profile.tileBytes != 0) traffic.push_back(model.tileLists(tileSize(frame, pass, profile)));
  return traffic;
}

}  // namespace matiz::sim
