#pragma once

#include <array>

#include "device/gles/context.hpp"
#include "device/gles/object.hpp"

namespace matiz::device::gles {

/// A Frame's texture on the device. GL keeps the bottom row of a 2D picture first, so 2D textures
/// and their arrays are stored upside down. Cubes and 3D textures are alike in both APIs.
class Texture {
 public:
  Texture(const Context& context, const frame::Texture& texture);

  /// It has no contents.
  const frame::Texture& shape() const { return shape_; }
  /// GL_RENDERBUFFER for a multisampled one.
  GLenum target() const { return target_; }
  GLuint name() const { return object_.name(); }
  bool isBottomUp() const { return target_ != GL_TEXTURE_CUBE_MAP && target_ != GL_TEXTURE_3D; }

  /// Attaches one layer to the framebuffer that is bound to `framebuffer`. A colour becomes
  /// attachment `index`. Returns the attachment point.
  GLenum attach(GLenum framebuffer, uint32_t level, uint32_t layer, uint32_t index = 0) const;
  void fillWithZeros() const;

 private:
  void allocate() const;
  void upload(uint32_t level, std::span<const std::byte> texels) const;

  frame::Texture shape_;
  GLenum target_;
  Object object_;
};

/// The target of a single-sampled texture with that many layers.
GLenum textureTarget(ir::Dimension dimension, uint32_t layers);

/// Clears colour attachment `index` of the bound framebuffer.
void clearColor(uint32_t index, ir::TextureFormat format, const frame::Texel& color);

/// Turns each layer of `size` upside down.
void flipRows(std::span<std::byte> texels, frame::Extent size);

/// A texel, in a Frame's coordinates.
struct Corner {
  const Texture* texture = nullptr;
  uint32_t level = 0;
  std::array<uint32_t, 3> origin{};
};

/// Keeps the picture upright, however the two textures are stored.
void copy(const Context& context, const Corner& from, const Corner& to, frame::Extent size);

}  // namespace matiz::device::gles
