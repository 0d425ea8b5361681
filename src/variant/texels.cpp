#include "variant/texels.hpp"

#include <bit>

#include "frame/image.hpp"
#include "frame/usage.hpp"
#include "transform/shrink_buffers.hpp"
#include "variant/edit.hpp"
#include "variant/reads.hpp"
#include "variant/shrink.hpp"

namespace matiz::variant {
namespace {

using namespace frame;
using ir::Encoding;

constexpr uint32_t kTinySide = 16;
constexpr uint32_t kTinyBufferShift = 16;
constexpr std::string_view kNoTextures = "the pass reads no texture";

uint32_t longestSide(const Texture& texture) {
  return std::max(texture.size.width, texture.size.height);
}

/// An attachment must keep the size and format of the others.
std::map<TextureId, analysis::Parts> freeInputs(const Frame& frame, PassReads reads) {
  for (const Use<Texture>& use : usageOf(frame, frame.steps.front()).textures) {
    if (use.role == Role::Attachment) reads.textures.erase(use.id);
  }
  return std::move(reads.textures);
}

Variant shrinkEach(Frame frame, uint32_t (*shiftFor)(const Texture&), uint32_t bufferShift) {
  const PassReads reads = readsOf(frame);
  if (reads.textures.empty() && !reads.readsBuffers) return NotApplicable{std::string(kNoTextures)};
  std::map<TextureId, uint32_t> shifts;
  for (const auto& [id, steering] : freeInputs(frame, reads)) {
    if (const uint32_t shift = shiftFor(frame.textures[id]); shift > 0) shifts[id] = shift;
  }
  shrinkInputs(frame, shifts, MipChoice::Raised);
  bool changed = !shifts.empty();
  if (reads.readsBuffers) {
    editShading(frame, [&](ir::Module& module, ir::EntryPoint& entry) {
      changed = transform::shrinkBuffers(module, entry, bufferShift) || changed;
    });
  }
  if (!changed) return NotApplicable{"what it reads is tiny already"};
  return frame;
}

/// Whether a shader declared for one format can be given the other.
bool samplesAlike(Encoding a, Encoding b) {
  const auto isFloat = [](Encoding e) {
    return e != Encoding::Uint && e != Encoding::Sint && e != Encoding::Depth;
  };
  return a == b || (isFloat(a) && isFloat(b));
}

/// Whether the channels that steer the shader keep their values, but for a float's last digits.
bool keepsSteering(const ir::FormatInfo& from, const ir::FormatInfo& to, analysis::Parts steering) {
  const uint32_t channels = steering & ((1U << from.channels) - 1);
  if (channels == 0) return true;
  const bool keepsRange = to.encoding == Encoding::Float || to.channels < from.channels;
  return to.encoding == from.encoding && keepsRange && channels >> to.channels == 0;
}

std::optional<ir::TextureFormat> narrower(ir::TextureFormat format, analysis::Parts steering) {
  const ir::FormatInfo& from = info(format);
  const auto likeness = [&](const ir::FormatInfo& to) {
    return std::pair(to.channels == from.channels, to.encoding == from.encoding);
  };
  const ir::FormatInfo* best = nullptr;
  for (const ir::FormatInfo& to : ir::textureFormats()) {
    const bool fits = to.bytes * 2 == from.bytes && to.channels <= from.channels &&
                      samplesAlike(from.encoding, to.encoding) && keepsSteering(from, to, steering);
    if (fits && (best == nullptr || likeness(to) > likeness(*best))) best = &to;
  }
  return best != nullptr ? std::optional(best->format) : std::nullopt;
}

}  // namespace

Variant fewerTexels(const Frame& frame) {
  const auto shiftFor = [](const Texture& texture) {
    return longestSide(texture) > 1 ? kFewerTexelsShift : 0;
  };
  return shrinkEach(frame, shiftFor, 2 * kFewerTexelsShift);
}

Variant tinyTextures(const Frame& frame) {
  const auto shiftFor = [](const Texture& texture) -> uint32_t {
    return std::bit_width((longestSide(texture) - 1) / kTinySide);
  };
  return shrinkEach(frame, shiftFor, kTinyBufferShift);
}

Variant narrowerTexels(const Frame& frame) {
  auto inputs = freeInputs(frame, readsOf(frame));
  if (inputs.empty()) return NotApplicable{std::string(kNoTextures)};
  // The shader's text names a storage texture's format.
  for (const Use<Texture>& use : usageOf(frame, frame.steps.front()).textures) {
    if (use.role == Role::Storage) inputs.erase(use.id);
  }
  Frame varied = frame;
  bool changed = false;
  for (const auto& [id, steering] : inputs) {
    Texture& texture = varied.textures[id];
    const std::optional<ir::TextureFormat> format = narrower(texture.format, steering);
    if (!format) continue;
    for (SharedBytes& level : texture.contents) {
      level = share(convertTexels(*level, texture.format, *format));
    }
    texture.format = *format;
    changed = true;
  }
  if (!changed) return NotApplicable{"no narrower format holds what the shader needs"};
  return varied;
}

}  // namespace matiz::variant
