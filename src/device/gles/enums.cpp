#include "device/gles/enums.hpp"

namespace matiz::device::gles {

Format toGl(ir::TextureFormat format) {
  using enum ir::TextureFormat;
  switch (format) {
    case R8Unorm: return {GL_R8, GL_RED, GL_UNSIGNED_BYTE};
    case R8Snorm: return {GL_R8_SNORM, GL_RED, GL_BYTE};
    case R8Uint: return {GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE};
    case R8Sint: return {GL_R8I, GL_RED_INTEGER, GL_BYTE};
    case R16Uint: return {GL_R16UI, GL_RED_INTEGER, GL_UNSIGNED_SHORT};
    case R16Sint: return {GL_R16I, GL_RED_INTEGER, GL_SHORT};
    case R16Float: return {GL_R16F, GL_RED, GL_HALF_FLOAT};
    case RG8Unorm: return {GL_RG8, GL_RG, GL_UNSIGNED_BYTE};
    case RG8Snorm: return {GL_RG8_SNORM, GL_RG, GL_BYTE};
    case RG8Uint: return {GL_RG8UI, GL_RG_INTEGER, GL_UNSIGNED_BYTE};
    case RG8Sint: return {GL_RG8I, GL_RG_INTEGER, GL_BYTE};
    case R32Float: return {GL_R32F, GL_RED, GL_FLOAT};
    case R32Uint: return {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT};
    case R32Sint: return {GL_R32I, GL_RED_INTEGER, GL_INT};
    case RG16Uint: return {GL_RG16UI, GL_RG_INTEGER, GL_UNSIGNED_SHORT};
    case RG16Sint: return {GL_RG16I, GL_RG_INTEGER, GL_SHORT};
    case RG16Float: return {GL_RG16F, GL_RG, GL_HALF_FLOAT};
    case RGBA8Unorm: return {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE};
    case RGBA8UnormSrgb: return {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE};
    case RGBA8Snorm: return {GL_RGBA8_SNORM, GL_RGBA, GL_BYTE};
    case RGBA8Uint: return {GL_RGBA8UI, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE};
    case RGBA8Sint: return {GL_RGBA8I, GL_RGBA_INTEGER, GL_BYTE};
    case BGRA8Unorm: return {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE};
    case BGRA8UnormSrgb: return {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE};
    case RGB10A2Uint: return {GL_RGB10_A2UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT_2_10_10_10_REV};
    case RGB10A2Unorm: return {GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV};
    case RG11B10Ufloat: return {GL_R11F_G11F_B10F, GL_RGB, GL_UNSIGNED_INT_10F_11F_11F_REV};
    case RG32Float: return {GL_RG32F, GL_RG, GL_FLOAT};
    case RG32Uint: return {GL_RG32UI, GL_RG_INTEGER, GL_UNSIGNED_INT};
    case RG32Sint: return {GL_RG32I, GL_RG_INTEGER, GL_INT};
    case RGBA16Uint: return {GL_RGBA16UI, GL_RGBA_INTEGER, GL_UNSIGNED_SHORT};
    case RGBA16Sint: return {GL_RGBA16I, GL_RGBA_INTEGER, GL_SHORT};
    case RGBA16Float: return {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT};
    case RGBA32Float: return {GL_RGBA32F, GL_RGBA, GL_FLOAT};
    case RGBA32Uint: return {GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT};
    case RGBA32Sint: return {GL_RGBA32I, GL_RGBA_INTEGER, GL_INT};
    case Depth16Unorm: return {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT};
    case Depth24Plus: return {GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT};
    case Depth24PlusStencil8: return {GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8};
    case Depth32Float: return {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT};
    case Depth32FloatStencil8:
      return {GL_DEPTH32F_STENCIL8, GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV};
  }
  return {};
}

GLenum toGl(const frame::VertexFormat& format) {
  const uint32_t bytes = format.bytesPerComponent;
  if (format.encoding == ir::Encoding::Float) return bytes == 2 ? GL_HALF_FLOAT : GL_FLOAT;
  constexpr GLenum kSigned[] = {GL_BYTE, GL_SHORT, GL_INT};
  constexpr GLenum kUnsigned[] = {GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_UNSIGNED_INT};
  const bool isSigned =
      format.encoding == ir::Encoding::Sint || format.encoding == ir::Encoding::Snorm;
  return isSigned ? kSigned[bytes / 2] : kUnsigned[bytes / 2];
}

GLenum toGl(frame::Topology topology) {
  constexpr GLenum kValues[] = {GL_POINTS, GL_LINES, GL_LINE_STRIP, GL_TRIANGLES,
                                GL_TRIANGLE_STRIP};
  return kValues[static_cast<size_t>(topology)];
}

GLenum toGl(frame::Compare compare) {
  constexpr GLenum kValues[] = {GL_NEVER,   GL_LESS,     GL_EQUAL,  GL_LEQUAL,
                                GL_GREATER, GL_NOTEQUAL, GL_GEQUAL, GL_ALWAYS};
  return kValues[static_cast<size_t>(compare)];
}

GLenum toGl(frame::StencilOp op) {
  constexpr GLenum kValues[] = {GL_KEEP, GL_ZERO, GL_REPLACE,   GL_INVERT,
                                GL_INCR, GL_DECR, GL_INCR_WRAP, GL_DECR_WRAP};
  return kValues[static_cast<size_t>(op)];
}

GLenum toGl(frame::BlendOp op) {
  constexpr GLenum kValues[] = {GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN,
                                GL_MAX};
  return kValues[static_cast<size_t>(op)];
}

GLenum toGl(frame::BlendFactor factor) {
  constexpr GLenum kValues[] = {GL_ZERO,
                                GL_ONE,
                                GL_SRC_COLOR,
                                GL_ONE_MINUS_SRC_COLOR,
                                GL_SRC_ALPHA,
                                GL_ONE_MINUS_SRC_ALPHA,
                                GL_DST_COLOR,
                                GL_ONE_MINUS_DST_COLOR,
                                GL_DST_ALPHA,
                                GL_ONE_MINUS_DST_ALPHA,
                                GL_SRC_ALPHA_SATURATE,
                                GL_CONSTANT_COLOR,
                                GL_ONE_MINUS_CONSTANT_COLOR};
  return kValues[static_cast<size_t>(factor)];
}

GLenum toGl(frame::Wrap wrap) {
  constexpr GLenum kValues[] = {GL_CLAMP_TO_EDGE, GL_REPEAT, GL_MIRRORED_REPEAT};
  return kValues[static_cast<size_t>(wrap)];
}

}  // namespace matiz::device::gles
