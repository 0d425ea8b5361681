#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "frame/frame.hpp"
#include "frame/image.hpp"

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
  frame::Image read(frame::TextureId id, uint32_t level) const;

  const frame::Frame& frame() const { return frame_; }

 private:
  frame::Frame frame_;
};

}  // namespace matiz::sim
