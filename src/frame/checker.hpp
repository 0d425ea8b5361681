#pragma once

// The parts of validate.hpp's work.

#include <string>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "frame/frame.hpp"
#include "frame/slots.hpp"

namespace matiz::frame {

/// A frame, and the place in it that messages name.
struct Checker {
  const Frame& frame;
  std::string place;

  template <class... Args>
  void require(bool holds, fmt::format_string<Args...> format, Args&&... args) const {
    if (holds) return;
    throw inputError("{}: {}", place, fmt::format(format, std::forward<Args>(args)...));
  }

  // Each gives the resource, once it is known to exist and to hold what is named.
  const Buffer& buffer(const BufferRange& range) const;
  const Texture& texture(const TextureView& view) const;
  const Sampler& sampler(SamplerId id) const;
};

/// What a shader reads from, or writes to, a texel or an attribute.
ir::ScalarKind scalarKindOf(ir::Encoding encoding);

void checkShader(const Checker& check, const Shader& shader, ir::Stage stage);
void checkPipeline(const Checker& check, const RenderPipeline& pipeline, const RenderPass& pass);
void checkBindings(const Checker& check, const std::vector<Slot>& slots,
                   const std::vector<Binding>& bindings);

}  // namespace matiz::frame
