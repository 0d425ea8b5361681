#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "frame/frame.hpp"
#include "frame/image.hpp"
#include "sim/memory/zeroed.hpp"

namespace matiz::sim {

/// One mip level, laid out as in Texture::contents. A texel's samples lie side by side.
struct Surface {
  std::byte* bytes = nullptr;
  ir::TextureFormat format = ir::TextureFormat::RGBA8Unorm;
  frame::Extent size;
  uint32_t samples = 1;
};

/// The buffers and textures of a frame while it runs. Contents are shared with the frame until a
/// step is about to write them.
class Memory {
 public:
  explicit Memory(const frame::Frame& frame);

  /// Call it before each step, from one thread. Afterwards any thread may read what the step reads
  /// and write what it writes, through the two functions below.
  void prepare(const frame::Step& step);

  std::span<std::byte> buffer(frame::BufferId id) const;
  Surface surface(frame::TextureId id, uint32_t level) const;

  frame::Bytes read(frame::BufferId id) const;
  /// Of a multisampled texture, each texel's first sample.
  frame::Image read(frame::TextureId id, uint32_t level) const;

  const frame::Frame& frame() const { return frame_; }

 private:
  /// A buffer or a mip level.
  struct Block {
    uint64_t size = 0;
    frame::SharedBytes shared;
    Zeroed<std::byte> own;

    std::byte* bytes() const;
    frame::Bytes copy() const;
    void prepare(bool isWritten);
  };

  frame::Frame frame_;
  std::vector<Block> buffers_;
  std::vector<std::vector<Block>> textures_;
};

}  // namespace matiz::sim
