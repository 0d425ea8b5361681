#include "device/webgpu/resources.hpp"

#include <set>

#include "device/webgpu/enums.hpp"
#include "device/webgpu/transfer.hpp"
#include "frame/usage.hpp"

namespace matiz::device::webgpu {
namespace {

/// A texture gets no more than it needs: some usages cost it its compression.
WGPUTextureUsage usageFor(frame::Role role) {
  switch (role) {
    case frame::Role::Sampled: return WGPUTextureUsage_TextureBinding;
    case frame::Role::Storage: return WGPUTextureUsage_StorageBinding;
    case frame::Role::Attachment: return WGPUTextureUsage_RenderAttachment;
    default: return WGPUTextureUsage_None;
  }
}

}  // namespace

SharedBuffer Uploads::get(const frame::Buffer& buffer, std::vector<SharedBuffer>& taken) {
  return buffers_.get(keyOf(buffer), taken, [&] { return upload(context_, buffer); });
}

SharedTexture Uploads::get(const frame::Texture& texture, WGPUTextureUsage usage,
                           std::vector<SharedTexture>& taken) {
  return textures_.get({keyOf(texture), usage}, taken,
                       [&] { return upload(context_, texture, usage); });
}

Resources::Resources(const Context& context, Uploads& uploads, const frame::Frame& frame)
    : buffers_(frame.buffers.size()), textures_(frame.textures.size()) {
  std::set<frame::BufferId> buffers;
  std::map<frame::TextureId, WGPUTextureUsage> textures;
  for (const frame::Step& step : frame.steps) {
    const frame::Usage usage = frame::usageOf(frame, step);
    for (const auto& use : usage.buffers) buffers.insert(use.id);
    for (const auto& use : usage.textures) textures[use.id] |= usageFor(use.role);
  }
  const frame::ResourceSet written = frame::writtenResources(frame);
  const frame::ResourceSet carried = frame::carriedResources(frame);

  std::vector<SharedBuffer> takenBuffers;
  for (const frame::BufferId id : buffers) {
    const frame::Buffer& buffer = frame.buffers[id];
    buffers_[id.index] =
        written.buffers.contains(id) ? upload(context, buffer) : uploads.get(buffer, takenBuffers);
    if (carried.buffers.contains(id)) {
      bufferOriginals_[id] = buffer.contents ? uploads.get(buffer, takenBuffers) : nullptr;
    }
  }

  std::vector<SharedTexture> takenTextures;
  for (const auto& [id, usage] : textures) {
    const frame::Texture& texture = frame.textures[id];
    textures_[id.index] = written.textures.contains(id)
                              ? upload(context, texture, usage)
                              : uploads.get(texture, usage, takenTextures);
    if (carried.textures.contains(id)) {
      textureOriginals_[id] = uploads.get(texture, WGPUTextureUsage_None, takenTextures);
    }
  }
}

void Resources::restore(WGPUCommandEncoder encoder, const frame::Frame& frame) const {
  for (const auto& [id, original] : bufferOriginals_) {
    const uint64_t size = wgpuBufferGetSize((*this)[id]);
    if (original) {
      wgpuCommandEncoderCopyBufferToBuffer(encoder, original.get(), 0, (*this)[id], 0, size);
    } else {
      wgpuCommandEncoderClearBuffer(encoder, (*this)[id], 0, size);
    }
  }
  for (const auto& [id, original] : textureOriginals_) {
    for (uint32_t level = 0; level < frame.textures[id].levels; ++level) {
      const WGPUTexelCopyTextureInfo from{original.get(), level, {}, WGPUTextureAspect_All};
      const WGPUTexelCopyTextureInfo to{(*this)[id], level, {}, WGPUTextureAspect_All};
      const WGPUExtent3D size = toWgpu(frame.textures[id].levelSize(level));
      wgpuCommandEncoderCopyTextureToTexture(encoder, &from, &to, &size);
    }
  }
}

}  // namespace matiz::device::webgpu
