#pragma once

#include <set>
#include <vector>

#include "device/gles/bindings.hpp"
#include "device/gles/geometry.hpp"
#include "device/gles/state.hpp"
#include "device/gles/timer.hpp"

namespace matiz::device::gles {

/// A render pass, ready to run.
class Pass {
 public:
  Pass(const Loader& loader, const frame::RenderPass& pass);

  /// `timer` may be null. Copies to and from stand-ins are left out of the time.
  void run(const Context& context, Timer* timer) const;

 private:
  struct Color {
    ir::TextureFormat format;
    std::optional<frame::Texel> clear;
    Object resolve;  ///< A framebuffer, where there is one.
  };
  struct Draw {
    State state;
    Bindings bindings;
    Geometry geometry;
  };

  Corner targetFor(const Loader& loader, const frame::TextureView& view, bool loads);
  void attachDepth(const Loader& loader, const frame::DepthAttachment& depth);
  void clear() const;
  void resolve() const;

  frame::Extent size_;
  Object framebuffer_{glGenFramebuffers, glDeleteFramebuffers};
  std::vector<Color> colors_;
  std::optional<GLfloat> depthClear_;
  std::optional<GLint> stencilClear_;
  std::vector<GLenum> discarded_;
  std::vector<Draw> draws_;
  std::set<const StandIn*> read_;
  std::set<const StandIn*> drawnTo_;
};

}  // namespace matiz::device::gles
