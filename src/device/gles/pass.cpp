#include "device/gles/pass.hpp"

#include "frame/passes.hpp"

namespace matiz::device::gles {
namespace {

/// Leaves the framebuffer bound for drawing.
GLenum attach(const Object& framebuffer, const Corner& target, uint32_t index) {
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer.name());
  return target.texture->attach(GL_DRAW_FRAMEBUFFER, target.level, target.origin[2], index);
}

}  // namespace

Pass::Pass(const Loader& loader, const frame::RenderPass& pass)
    : size_(frame::targetOf(loader.frame, pass).size) {
  std::vector<GLenum> points;
  for (const frame::ColorAttachment& color : pass.colors) {
    Color& added = colors_.emplace_back(Color{loader.frame.textures[color.view.texture].format});
    if (color.load == frame::LoadOp::Clear) added.clear = color.clear;
    if (color.resolve) {
      added.resolve = {glGenFramebuffers, glDeleteFramebuffers};
      attach(added.resolve, targetFor(loader, *color.resolve, false), 0);
    }
    const Corner target = targetFor(loader, color.view, !added.clear);
    points.push_back(attach(framebuffer_, target, points.size()));
    if (color.store == frame::StoreOp::Discard) discarded_.push_back(points.back());
  }
  if (pass.depth) attachDepth(loader, *pass.depth);
  glDrawBuffers(points.size(), points.data());
  if (glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    throw unsupported(fmt::format("the formats that '{}' draws to on this driver", pass.name));
  }
  loader.context.check(fmt::format("attach the targets of '{}'", pass.name));

  draws_.reserve(pass.draws.size());
  for (const frame::Draw& draw : pass.draws) {
    draws_.push_back(
        {State::of(loader, pass, draw), {loader, draw, size_.height, read_}, {loader, draw}});
  }
}

/// What a pass draws to in place of `view`. GL draws bottom-up, whatever the target.
Corner Pass::targetFor(const Loader& loader, const frame::TextureView& view, bool loads) {
  const Texture* texture = loader.textures[view.texture];
  if (texture->isBottomUp()) return {texture, view.firstLevel, {0, 0, view.firstLayer}};
  const StandIn& standIn = loader.textures.standIn(
      {view.texture, view.firstLevel, 1, view.firstLayer, 1}, ir::Dimension::D2);
  if (loads) read_.insert(&standIn);
  if (standIn.isWritten) drawnTo_.insert(&standIn);
  return {&standIn.copy};
}

void Pass::attachDepth(const Loader& loader, const frame::DepthAttachment& depth) {
  attach(framebuffer_, targetFor(loader, depth.view, true), 0);
  if (depth.readOnly) return;
  if (depth.load == frame::LoadOp::Clear) depthClear_ = depth.clear;
  if (depth.store == frame::StoreOp::Discard) discarded_.push_back(GL_DEPTH_ATTACHMENT);
  if (!frame::hasStencil(loader.frame.textures[depth.view.texture].format)) return;
  if (depth.stencilLoad == frame::LoadOp::Clear) stencilClear_ = depth.stencilClear;
  if (depth.stencilStore == frame::StoreOp::Discard) discarded_.push_back(GL_STENCIL_ATTACHMENT);
}

void Pass::run(const Context& context, Timer* timer) const {
  for (const StandIn* standIn : read_) {
    if (standIn->isWritten) standIn->fetch(context);
  }
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
  if (timer != nullptr) timer->beginPass();
  clear();
  const State* current = nullptr;
  for (const auto& [state, bindings, geometry] : draws_) {
    if (current == nullptr || *current != state) state.set(context);
    current = &state;
    bindings.use();
    geometry.draw();
  }
  State{}.set(context);
  resolve();
  if (!discarded_.empty()) {
    glInvalidateFramebuffer(GL_READ_FRAMEBUFFER, discarded_.size(), discarded_.data());
  }
  if (timer != nullptr) timer->endPass();
  for (const StandIn* standIn : drawnTo_) standIn->writeBack(context);
}

void Pass::clear() const {
  for (uint32_t i = 0; i < colors_.size(); ++i) {
    if (colors_[i].clear) clearColor(i, colors_[i].format, *colors_[i].clear);
  }
  if (depthClear_ && stencilClear_) {
    glClearBufferfi(GL_DEPTH_STENCIL, 0, *depthClear_, *stencilClear_);
  } else if (depthClear_) {
    glClearBufferfv(GL_DEPTH, 0, &*depthClear_);
  } else if (stencilClear_) {
    glClearBufferiv(GL_STENCIL, 0, &*stencilClear_);
  }
}

void Pass::resolve() const {
  const auto [width, height, depth] = size_;
  for (uint32_t i = 0; i < colors_.size(); ++i) {
    if (colors_[i].resolve.name() == 0) continue;
    glReadBuffer(GL_COLOR_ATTACHMENT0 + i);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, colors_[i].resolve.name());
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  }
}

}  // namespace matiz::device::gles
