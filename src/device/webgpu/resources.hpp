#pragma once

#include <map>
#include <memory>
#include <tuple>
#include <vector>

#include "device/webgpu/context.hpp"
#include "device/webgpu/identity.hpp"

namespace matiz::device::webgpu {

using SharedBuffer = std::shared_ptr<WGPUBufferImpl>;
using SharedTexture = std::shared_ptr<WGPUTextureImpl>;

/// Contents that nothing writes, uploaded once for all frames and freed with the last of them.
/// A frame never gets the same upload for two of its resources: they would then share the GPU's
/// caches, and the frame would run faster than it should.
class Uploads {
 public:
  explicit Uploads(const Context& context) : context_(context) {}

  /// `taken` lists what the frame has been given so far, and gains the result.
  SharedBuffer get(const frame::Buffer& buffer, std::vector<SharedBuffer>& taken);
  SharedTexture get(const frame::Texture& texture, WGPUTextureUsage usage,
                    std::vector<SharedTexture>& taken);

 private:
  using BufferKey = std::tuple<Identity, uint64_t>;
  using TextureKey = std::tuple<std::vector<Identity>, ir::TextureFormat, ir::Dimension,
                                std::array<uint32_t, 5>, WGPUTextureUsage>;

  const Context& context_;
  std::multimap<BufferKey, std::weak_ptr<WGPUBufferImpl>> buffers_;
  std::multimap<TextureKey, std::weak_ptr<WGPUTextureImpl>> textures_;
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
