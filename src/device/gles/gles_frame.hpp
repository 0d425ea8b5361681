#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "device/gles/pass.hpp"

namespace matiz::device::gles {

/// What the frames of one device share.
struct Caches {
  PipelineCache pipelines;
  BufferUploads buffers;
  TextureUploads textures;
};

class GlesFrame final : public LoadedFrame {
 public:
  /// The context is locked.
  GlesFrame(const Context& context, Caches& caches, const frame::Frame& frame,
            const FramePipelines& pipelines);
  ~GlesFrame() override { context_.dispose(objects_); }

  void run() override;
  frame::Image read(frame::TextureId texture, uint32_t level) override;
  frame::Bytes read(frame::BufferId buffer) override;

  size_t passCount() const { return passCount_; }
  /// Issues one run without waiting for it. The context is locked, and `timer` may be null.
  void issue(Timer* timer);

 private:
  struct Objects {
    Buffers buffers;  ///< As the last step leaves them.
    Textures textures;
    std::vector<std::variant<Pass, frame::TextureCopy>> steps;
  };

  const Context& context_;
  frame::Frame resources_;  ///< No steps, and none of the texels that are on the device.
  std::unique_ptr<Objects> objects_;
  size_t passCount_ = 0;
  bool hasRun_ = false;
};

}  // namespace matiz::device::gles
