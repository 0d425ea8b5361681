#pragma once

// Small questions about the steps of a Frame.

#include <string>
#include <vector>

#include "frame/frame.hpp"

namespace matiz::frame {

bool isPass(const Step& step);

/// Where the render and compute passes are in `frame.steps`. Times are reported in this order.
std::vector<size_t> passSteps(const Frame& frame);

/// The name of the pass at `frame.steps[step]`, or "pass 2" if the second pass has none.
std::string passName(const Frame& frame, size_t step);

/// A stage of one draw or dispatch.
struct ShaderUse {
  const Shader* shader;
  const std::vector<Binding>* bindings;
};
std::vector<ShaderUse> shaderUses(const Frame& frame, const Step& step);

/// What all attachments of a pass have in common. The size's depth is 1.
struct Target {
  Extent size;
  uint32_t samples = 1;
};
Target targetOf(const Frame& frame, const RenderPass& pass);

uint64_t sizeOf(const Frame& frame, const BufferRange& range);

inline bool isDepth(ir::TextureFormat format) {
  return ir::info(format).encoding == ir::Encoding::Depth;
}
inline bool hasStencil(ir::TextureFormat format) {
  return isDepth(format) && ir::info(format).channels == 2;
}

}  // namespace matiz::frame
