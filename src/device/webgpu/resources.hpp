#pragma once

#include <map>
#include <memory>
#include <tuple>
#include <vector>

#include "device/sharing.hpp"
#include "device/webgpu/context.hpp"

namespace matiz::device::webgpu {

using SharedBuffer = std::shared_ptr<WGPUBufferImpl>;
using SharedTexture = std::shared_ptr<WGPUTextureImpl>;

/// The contents that frames share.
class Uploads {
 public:
  explicit Uploads(const Context& context) : context_(context) {}

  SharedBuffer get(const frame::Buffer& buffer, std::vector<SharedBuffer>& taken);
  SharedTexture get(const frame::Texture& texture, WGPUTextureUsage usage,
                    std::vector<SharedTexture>& taken);

 private:
  const Context& context_;
  UploadCache<BufferKey, WGPUBufferImpl> buffers_;
  UploadCache<std::tuple<TextureKey, WGPUTextureUsage>, WGPUTextureImpl> textures_;
};

/// The buffers and textures that one frame's steps name.
class Resources {
 public:
  Resources(const Context& context, Uploads& uploads, const frame::Frame& frame);

  // Null for one that no step names.
  WGPUBuffer operator[](frame::BufferId id) const { return buffers_[id.index].get(); }
  WGPUTexture operator[](frame::TextureId id) const { return textures_[id.index].get(); }

  bool needRestoring() const { return !bufferOriginals_.empty() || !textureOriginals_.empty(); }
  /// Undoes whatever a run leaves that the next one would notice.
  void restore(WGPUCommandEncoder encoder, const frame::Frame& frame) const;

 private:
  std::vector<SharedBuffer> buffers_;
  std::vector<SharedTexture> textures_;
  std::map<frame::BufferId, SharedBuffer> bufferOriginals_;  ///< Null for zeros.
  std::map<frame::TextureId, SharedTexture> textureOriginals_;
};

}  // namespace matiz::device::webgpu
