#include "device/gles/gles_frame.hpp"

#include "device/gles/download.hpp"
#include "device/portable.hpp"

namespace matiz::device::gles {

GlesFrame::GlesFrame(const Context& context, Caches& caches, const frame::Frame& frame,
                     const FramePipelines& pipelines)
    : context_(context),
      resources_{frame.buffers, frame.textures},
      objects_(std::make_unique<Objects>(
          Objects{{context, caches.buffers, frame}, {context, caches.textures, frame}})) {
  auto& [buffers, textures, steps] = *objects_;
  const Loader loader{context, frame, pipelines, buffers, textures};
  steps.reserve(frame.steps.size());
  for (const frame::Step& step : frame.steps) {
    if (const auto* pass = std::get_if<frame::RenderPass>(&step)) {
      steps.emplace_back(std::in_place_type<Pass>, loader, *pass);
      ++passCount_;
    } else if (const auto* write = std::get_if<frame::BufferWrite>(&step)) {
      buffers.apply(*write);
    } else if (const auto* bufferCopy = std::get_if<frame::BufferCopy>(&step)) {
      buffers.apply(*bufferCopy);
    } else {
      steps.emplace_back(std::get<frame::TextureCopy>(step));
    }
  }
  for (const frame::TextureId id : frame.textures.ids()) {
    if (textures[id] != nullptr) resources_.textures[id].contents.clear();
  }
}

void GlesFrame::issue(Timer* timer) {
  const auto cornerOf = [&](const frame::TexelPosition& at) {
    return Corner{objects_->textures[at.texture], at.level, at.origin};
  };
  if (std::exchange(hasRun_, true)) objects_->textures.restore();
  for (const auto& step : objects_->steps) {
    if (const auto* pass = std::get_if<Pass>(&step)) {
      pass->run(context_, timer);
    } else {
      const auto& [from, to, size] = std::get<frame::TextureCopy>(step);
      copy(context_, cornerOf(from), cornerOf(to), size);
    }
  }
}

void GlesFrame::run() {
  const Context::Lock lock(context_);
  issue(nullptr);
  glFinish();
  context_.check("run the frame");
}

frame::Image GlesFrame::read(frame::TextureId texture, uint32_t level) {
  const frame::Texture& wanted = readable(resources_, texture, level);
  if (objects_->textures[texture] == nullptr) return contentsOf(wanted, level);
  const Context::Lock lock(context_);
  return download(context_, *objects_->textures[texture], level);
}

frame::Bytes GlesFrame::read(frame::BufferId buffer) {
  const frame::Buffer& initial = readable(resources_, buffer);
  return contentsOf(hasRun_ ? objects_->buffers[buffer] : initial);
}

}  // namespace matiz::device::gles
