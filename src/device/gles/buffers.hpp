#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "device/gles/context.hpp"
#include "device/gles/object.hpp"
#include "device/sharing.hpp"

namespace matiz::device::gles {

using BufferUploads = UploadCache<BufferKey, Object>;

/// A frame's buffers, step by step. No GLES shader writes to one, so what each holds at any step
/// is known as the frame loads. Each state that a draw sees is an upload of its own: loose uniforms
/// and indirect counts need no read-back, and a repeat needs no restoring.
class Buffers {
 public:
  /// Uniform blocks are read in whole vectors.
  static constexpr uint32_t kPadding = 16;

  Buffers(const Context& context, BufferUploads& uploads, const frame::Frame& frame)
      : context_(context), uploads_(uploads), now_(frame.buffers) {}

  void apply(const frame::BufferWrite& write);
  void apply(const frame::BufferCopy& copy);

  const frame::Buffer& operator[](frame::BufferId id) const { return now_[id]; }
  /// Fills `into` from the start of `range`.
  void read(const frame::BufferRange& range, std::span<std::byte> into) const;
  /// A GL buffer with what it holds now. It lives as long as this.
  GLuint nameOf(frame::BufferId id);
  /// The same for contents that are not the frame's.
  GLuint upload(const frame::Buffer& buffer);

 private:
  frame::Bytes& edit(frame::BufferId id);

  const Context& context_;
  BufferUploads& uploads_;
  Arena<frame::Buffer> now_;
  /// Contents that are this frame's own, and not uploaded yet.
  std::map<frame::BufferId, std::shared_ptr<frame::Bytes>> drafts_;
  std::map<frame::BufferId, GLuint> names_;
  std::vector<std::shared_ptr<Object>> taken_;
};

}  // namespace matiz::device::gles
