#include <algorithm>

#include <fmt/core.h>

#include "frame/usage.hpp"
#include "variant/rewrite/proposers.hpp"

namespace matiz::variant::rewrite {
namespace {

/// A smaller texture stays in a cache.
constexpr uint64_t kLeastNarrowedBytes = 256 << 10;

/// The closest first.
std::vector<ir::TextureFormat> narrowerFormats(ir::TextureFormat format) {
  using enum ir::TextureFormat;
  switch (format) {
    case RGBA32Float: return {RGBA16Float, RGBA8Unorm};
    case RG32Float: return {RG16Float, RG8Unorm};
    case R32Float: return {R16Float, R8Unorm};
    case RGBA16Float: return {RG11B10Ufloat, RGB10A2Unorm, RGBA8Unorm};
    case RG16Float: return {RG8Unorm};
    case R16Float: return {R8Unorm};
    case Depth32Float:
    case Depth24Plus: return {Depth16Unorm};
    default: return {};
  }
}

}  // namespace

std::vector<Proposal> proposeNarrowFormats(const Draft& draft, const Settings& settings) {
  const frame::Frame& frame = draft.frame();
  // The picture's format is the user's choice, and a storage texture's is in its shader's text.
  std::set<frame::TextureId> settled{frame.output};
  std::set<frame::TextureId> sampled;
  for (const frame::Step& step : frame.steps) {
    for (const auto& use : frame::usageOf(frame, step).textures) {
      if (use.role == frame::Role::Storage) settled.insert(use.id);
      if (use.role == frame::Role::Sampled) sampled.insert(use.id);
    }
  }
  std::vector<Proposal> proposals;
  for (const frame::TextureId id : sampled) {
    const frame::Texture& texture = frame.textures[id];
    const std::set<frame::TextureId> linked = scene::texturesOfOneFormat(frame, id);
    const bool isSmall = texture.size.texels() * info(texture.format).bytes < kLeastNarrowedBytes;
    if ((isSmall && !settings.proposesAll) ||
        std::ranges::any_of(linked,
                            [&](frame::TextureId other) { return settled.contains(other); })) {
      continue;
    }
    settled.insert(linked.begin(), linked.end());
    Proposal proposal;
    for (const ir::TextureFormat format : narrowerFormats(texture.format)) {
      proposal.changes.push_back(
          {.summary = fmt::format("'{}' is {} in place of {}", texture.name, info(format).name,
                                  info(texture.format).name),
           .adjustment = scene::Adjustment{
               .kind = scene::Adjustment::Kind::Format, .texture = id, .format = format}});
    }
    if (!proposal.changes.empty()) proposals.push_back(std::move(proposal));
  }
  return proposals;
}

}  // namespace matiz::variant::rewrite
