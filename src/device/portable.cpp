#include "device/portable.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "frame/passes.hpp"

namespace matiz::device {
namespace {

bool writesLocation(const frame::Shader& shader, size_t location) {
  const std::vector<ir::GlobalId>& outputs = shader.entry().outputs;
  return std::any_of(outputs.begin(), outputs.end(), [&](ir::GlobalId id) {
    const ir::StageIo& io = (*shader.module)[id].io;
    return io.builtin == ir::BuiltinValue::None && io.location == location;
  });
}

bool canFilter(const DeviceInfo& device, const ir::FormatInfo& format) {
  switch (format.encoding) {
    case ir::Encoding::Uint:
    case ir::Encoding::Sint:
    case ir::Encoding::Depth: return false;
    default: return format.bytes < 4 * format.channels || device.filtersFloat32;
  }
}

}  // namespace

std::vector<frame::ColorState> colorStates(const frame::RenderPipeline& pipeline,
                                           const frame::RenderPass& pass) {
  std::vector<frame::ColorState> states = pipeline.colors;
  states.resize(pass.colors.size());
  for (size_t i = 0; i < states.size(); ++i) {
    if (!writesLocation(*pipeline.fragment, i)) states[i] = {.writeMask = 0};
  }
  return states;
}

bool filters(const frame::Sampler& sampler) {
  constexpr frame::Filter kLinear = frame::Filter::Linear;
  return !sampler.compare && (sampler.magFilter == kLinear || sampler.minFilter == kLinear ||
                              sampler.mipFilter == kLinear);
}

void requireFilterable(const DeviceInfo& device, std::string_view name, ir::TextureFormat format) {
  const ir::FormatInfo& row = ir::info(format);
  if (canFilter(device, row)) return;
  throw inputError("{} cannot filter '{}', which is {}; give it a nearest sampler{}", device.name,
                   name, row.name,
                   row.encoding == ir::Encoding::Float ? ", or a format of 16-bit floats" : "");
}

const frame::Texture& readable(const frame::Frame& frame, frame::TextureId texture,
                               uint32_t level) {
  if (!frame.textures.contains(texture) || level >= frame.textures[texture].levels) {
    throw inputError("the frame has no such texture or mip level to read");
  }
  const frame::Texture& wanted = frame.textures[texture];
  if (wanted.samples > 1) {
    throw inputError("texture '{}' is multisampled; resolve it to read it", wanted.name);
  }
  if (wanted.format == ir::TextureFormat::Depth24Plus || frame::hasStencil(wanted.format)) {
    throw inputError("texture '{}' is {}, which cannot be read back; use depth32float", wanted.name,
                     ir::info(wanted.format).name);
  }
  return wanted;
}

const frame::Buffer& readable(const frame::Frame& frame, frame::BufferId buffer) {
  if (!frame.buffers.contains(buffer)) throw inputError("the frame has no such buffer to read");
  return frame.buffers[buffer];
}

frame::Image contentsOf(const frame::Texture& texture, uint32_t level) {
  const frame::Extent size = texture.levelSize(level);
  if (texture.contents.empty()) return frame::Image::blank(texture.format, size);
  return {texture.format, size, *texture.contents.at(level)};
}

frame::Bytes contentsOf(const frame::Buffer& buffer) {
  return buffer.contents ? *buffer.contents : frame::Bytes(buffer.size);
}

}  // namespace matiz::device
