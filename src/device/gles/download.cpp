#include "device/gles/download.hpp"

#include "device/gles/enums.hpp"
#include "device/gles/program.hpp"
#include "frame/passes.hpp"

namespace matiz::device::gles {
namespace {

constexpr std::string_view kCoverTarget = R"(#version 300 es
void main() { gl_Position = vec4((gl_VertexID & 1) * 4 - 1, (gl_VertexID & 2) * 2 - 1, 0, 1); })";

constexpr std::string_view kDepthBits = R"(#version 300 es
precision highp float;
uniform highp sampler2D depths;
out highp uint bits;
void main() { bits = floatBitsToUint(texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r); })";

/// The one form in which every driver reads a format.
ir::TextureFormat carrierOf(ir::TextureFormat format) {
  using enum ir::TextureFormat;
  switch (ir::info(format).encoding) {
    case ir::Encoding::Unorm: return format == RGB10A2Unorm ? format : RGBA8Unorm;
    case ir::Encoding::Snorm: return RGBA8Snorm;
    case ir::Encoding::Srgb: return RGBA8UnormSrgb;
    case ir::Encoding::Uint: return RGBA32Uint;
    case ir::Encoding::Sint: return RGBA32Sint;
    default: return RGBA32Float;
  }
}

frame::Bytes readColors(const Texture& texture, uint32_t level, uint32_t layer) {
  const ir::TextureFormat format = texture.shape().format;
  const ir::TextureFormat carrier = carrierOf(format);
  const auto [width, height, depth] = texture.shape().levelSize(level);
  const Object framebuffer = bindNewFramebuffer(GL_READ_FRAMEBUFFER);
  texture.attach(GL_READ_FRAMEBUFFER, level, layer);
  frame::Bytes texels(size_t{width} * height * ir::info(carrier).bytes);
  glReadPixels(0, 0, width, height, toGl(carrier).channels, toGl(carrier).type, texels.data());
  if (texture.isBottomUp()) flipRows(texels, {width, height});
  return carrier == format ? texels : frame::convertTexels(texels, carrier, format);
}

/// GLES reads no depths back, so a shader draws their bits.
frame::Bytes readDepths(const Context& context, const Texture& texture, uint32_t level,
                        uint32_t layer) {
  const frame::Texture& shape = texture.shape();
  const frame::Extent size{shape.levelSize(level).width, shape.levelSize(level).height};
  const Texture depths(context, {.name = shape.name, .format = shape.format, .size = size});
  const Texture bits(context,
                     {.name = shape.name, .format = ir::TextureFormat::R32Uint, .size = size});
  copy(context, {&texture, level, {0, 0, layer}}, {&depths}, size);

  Program program{std::string(kCoverTarget), std::string(kDepthBits)};
  program.finish(context, "depth reader");
  const Object framebuffer = bindNewFramebuffer(GL_DRAW_FRAMEBUFFER);
  bits.attach(GL_DRAW_FRAMEBUFFER, 0, 0);
  glViewport(0, 0, size.width, size.height);
  glUseProgram(program.name());
  glBindVertexArray(0);
  glActiveTexture(GL_TEXTURE0);
  glBindTexture(GL_TEXTURE_2D, depths.name());
  glBindSampler(0, 0);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  return frame::convertTexels(readColors(bits, 0, 0), ir::TextureFormat::R32Float, shape.format);
}

}  // namespace

frame::Image download(const Context& context, const Texture& texture, uint32_t level) {
  const frame::Texture& shape = texture.shape();
  frame::Image image{shape.format, shape.levelSize(level)};
  for (uint32_t z = 0; z < image.size.depth; ++z) {
    const frame::Bytes layer = frame::isDepth(shape.format) ? readDepths(context, texture, level, z)
                                                            : readColors(texture, level, z);
    image.bytes.insert(image.bytes.end(), layer.begin(), layer.end());
  }
  context.check(fmt::format("read texture '{}'", shape.name));
  return image;
}

}  // namespace matiz::device::gles
