#include "device/gles/texture.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "device/gles/enums.hpp"
#include "frame/passes.hpp"

namespace matiz::device::gles {
namespace {

template <class Change>
void changeWords(std::span<std::byte> bytes, const Change& change) {
  for (size_t at = 0; at < bytes.size(); at += sizeof(uint32_t)) {
    uint32_t word = 0;
    std::memcpy(&word, &bytes[at], sizeof word);
    word = change(word);
    std::memcpy(&bytes[at], &word, sizeof word);
  }
}

/// GL takes red first, and a depth of 24 bits at the top of its word.
void repack(std::span<std::byte> texels, ir::TextureFormat format) {
  switch (format) {
    case ir::TextureFormat::BGRA8Unorm:
    case ir::TextureFormat::BGRA8UnormSrgb:
      for (size_t at = 0; at < texels.size(); at += 4) std::swap(texels[at], texels[at + 2]);
      break;
    case ir::TextureFormat::Depth24Plus:
      changeWords(texels, [](uint32_t word) { return (word << 8) | ((word >> 16) & 0xFF); });
      break;
    case ir::TextureFormat::Depth24PlusStencil8:
      changeWords(texels, [](uint32_t word) { return std::rotl(word, 8); });
      break;
    default: break;
  }
}

GLbitfield bufferBits(ir::TextureFormat format) {
  if (!frame::isDepth(format)) return GL_COLOR_BUFFER_BIT;
  return GL_DEPTH_BUFFER_BIT | (frame::hasStencil(format) ? GL_STENCIL_BUFFER_BIT : 0);
}

/// The first of `rows` rows, as GL counts them.
uint32_t firstRow(const Corner& corner, uint32_t rows) {
  if (!corner.texture->isBottomUp()) return corner.origin[1];
  return corner.texture->shape().levelSize(corner.level).height - corner.origin[1] - rows;
}

void blit(const Corner& from, const Corner& to, frame::Extent size) {
  const Object source = bindNewFramebuffer(GL_READ_FRAMEBUFFER);
  const Object destination = bindNewFramebuffer(GL_DRAW_FRAMEBUFFER);
  const uint32_t fromY = firstRow(from, size.height);
  uint32_t toBegin = firstRow(to, size.height);
  uint32_t toEnd = toBegin + size.height;
  if (from.texture->isBottomUp() != to.texture->isBottomUp()) std::swap(toBegin, toEnd);
  for (uint32_t z = 0; z < size.depth; ++z) {
    from.texture->attach(GL_READ_FRAMEBUFFER, from.level, from.origin[2] + z);
    to.texture->attach(GL_DRAW_FRAMEBUFFER, to.level, to.origin[2] + z);
    glBlitFramebuffer(from.origin[0], fromY, from.origin[0] + size.width, fromY + size.height,
                      to.origin[0], toBegin, to.origin[0] + size.width, toEnd,
                      bufferBits(from.texture->shape().format), GL_NEAREST);
  }
}

}  // namespace

Texture::Texture(const Context& context, const frame::Texture& texture)
    : shape_(texture),
      target_(texture.samples > 1 ? GL_RENDERBUFFER
                                  : textureTarget(texture.dimension, texture.size.depth)),
      object_(texture.samples > 1 ? Object(glGenRenderbuffers, glDeleteRenderbuffers)
                                  : Object(glGenTextures, glDeleteTextures)) {
  shape_.contents.clear();
  allocate();
  context.check(fmt::format("create texture '{}'", texture.name));
  if (texture.contents.empty()) fillWithZeros();
  for (uint32_t level = 0; level < texture.contents.size(); ++level) {
    upload(level, *texture.contents[level]);
  }
  context.check(fmt::format("fill texture '{}'", texture.name));
}

void Texture::allocate() const {
  const GLenum format = toGl(shape_.format).internal;
  const auto [width, height, depth] = shape_.size;
  if (target_ == GL_RENDERBUFFER) {
    glBindRenderbuffer(target_, name());
    glRenderbufferStorageMultisample(target_, shape_.samples, format, width, height);
    return;
  }
  glBindTexture(target_, name());
  if (target_ == GL_TEXTURE_2D || target_ == GL_TEXTURE_CUBE_MAP) {
    glTexStorage2D(target_, shape_.levels, format, width, height);
  } else {
    glTexStorage3D(target_, shape_.levels, format, width, height, depth);
  }
  // With these, a texture of any format is complete without a sampler, at all its levels.
  glTexParameteri(target_, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  glTexParameteri(target_, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
}

/// A layer at a time, which bounds the copy that flipping needs. No texels means zeros.
void Texture::upload(uint32_t level, std::span<const std::byte> texels) const {
  const auto [width, height, depth] = shape_.levelSize(level);
  const auto [internal, channels, type] = toGl(shape_.format);
  frame::Bytes layer(size_t{width} * height * ir::info(shape_.format).bytes);
  glBindTexture(target_, name());
  for (uint32_t z = 0; z < depth; ++z) {
    if (!texels.empty()) std::memcpy(layer.data(), &texels[z * layer.size()], layer.size());
    repack(layer, shape_.format);
    if (isBottomUp()) flipRows(layer, {width, height});
    if (target_ == GL_TEXTURE_2D || target_ == GL_TEXTURE_CUBE_MAP) {
      const GLenum face = target_ == GL_TEXTURE_2D ? target_ : GL_TEXTURE_CUBE_MAP_POSITIVE_X + z;
      glTexSubImage2D(face, level, 0, 0, width, height, channels, type, layer.data());
    } else {
      glTexSubImage3D(target_, level, 0, 0, z, width, height, 1, channels, type, layer.data());
    }
  }
}

GLenum Texture::attach(GLenum framebuffer, uint32_t level, uint32_t layer, uint32_t index) const {
  GLenum point = GL_COLOR_ATTACHMENT0 + index;
  if (frame::isDepth(shape_.format)) {
    point = frame::hasStencil(shape_.format) ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT;
  }
  switch (target_) {
    case GL_RENDERBUFFER: glFramebufferRenderbuffer(framebuffer, point, target_, name()); break;
    case GL_TEXTURE_2D: glFramebufferTexture2D(framebuffer, point, target_, name(), level); break;
    case GL_TEXTURE_CUBE_MAP:
      glFramebufferTexture2D(framebuffer, point, GL_TEXTURE_CUBE_MAP_POSITIVE_X + layer, name(),
                             level);
      break;
    default: glFramebufferTextureLayer(framebuffer, point, name(), level, layer);
  }
  return point;
}

void Texture::fillWithZeros() const {
  const Object framebuffer = bindNewFramebuffer(GL_DRAW_FRAMEBUFFER);
  attach(GL_DRAW_FRAMEBUFFER, 0, 0);
  const bool canClear = target_ == GL_RENDERBUFFER ||
                        glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
  for (uint32_t level = 0; level < shape_.levels; ++level) {
    if (!canClear) upload(level, {});
    for (uint32_t z = 0; canClear && z < shape_.levelSize(level).depth; ++z) {
      attach(GL_DRAW_FRAMEBUFFER, level, z);
      if (frame::isDepth(shape_.format)) {
        glClearBufferfi(GL_DEPTH_STENCIL, 0, 0, 0);
      } else {
        clearColor(0, shape_.format, {});
      }
    }
  }
}

GLenum textureTarget(ir::Dimension dimension, uint32_t layers) {
  if (dimension == ir::Dimension::D3) return GL_TEXTURE_3D;
  if (dimension == ir::Dimension::Cube && layers == 6) return GL_TEXTURE_CUBE_MAP;
  return dimension == ir::Dimension::D2Array || layers > 1 ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D;
}

void clearColor(uint32_t index, ir::TextureFormat format, const frame::Texel& color) {
  const auto as = [&]<class T>(T) {
    return std::array{static_cast<T>(color[0]), static_cast<T>(color[1]), static_cast<T>(color[2]),
                      static_cast<T>(color[3])};
  };
  switch (ir::info(format).encoding) {
    case ir::Encoding::Uint: return glClearBufferuiv(GL_COLOR, index, as(GLuint{}).data());
    case ir::Encoding::Sint: return glClearBufferiv(GL_COLOR, index, as(GLint{}).data());
    default: return glClearBufferfv(GL_COLOR, index, as(GLfloat{}).data());
  }
}

void flipRows(std::span<std::byte> texels, frame::Extent size) {
  const size_t rowBytes = texels.size() / size.height / size.depth;
  for (size_t z = 0; z < size.depth; ++z) {
    const auto row = [&](size_t y) { return texels.data() + (((z * size.height) + y) * rowBytes); };
    for (size_t y = 0; y < size.height / 2; ++y) {
      std::swap_ranges(row(y), row(y + 1), row(size.height - 1 - y));
    }
  }
}

void copy(const Context& context, const Corner& from, const Corner& to, frame::Extent size) {
  const Texture& source = *from.texture;
  const Texture& destination = *to.texture;
  if (!context.has().copyImage || source.isBottomUp() != destination.isBottomUp()) {
    return blit(from, to, size);
  }
  glCopyImageSubData(source.name(), source.target(), from.level, from.origin[0],
                     firstRow(from, size.height), from.origin[2], destination.name(),
                     destination.target(), to.level, to.origin[0], firstRow(to, size.height),
                     to.origin[2], size.width, size.height, size.depth);
}

}  // namespace matiz::device::gles
