#pragma once

#include <array>
#include <span>
#include <vector>

#include "frame/resources.hpp"

namespace matiz::frame {

/// RGBA as a shader would read it: absent channels are 0, and alpha 1. Exact for integers too.
using Texel = std::array<double, 4>;

Texel decodeTexel(ir::TextureFormat format, const std::byte* bytes);
/// Clamps and rounds as a GPU does when it writes a target.
void encodeTexel(ir::TextureFormat format, const Texel& texel, std::byte* bytes);

/// The same for a run of texels, and many times faster than one call each.
void decodeTexels(ir::TextureFormat format, const std::byte* bytes, std::span<Texel> texels);
void encodeTexels(ir::TextureFormat format, std::span<const Texel> texels, std::byte* bytes);

/// One mip level in memory, laid out as in Texture::contents.
struct Image {
  ir::TextureFormat format = ir::TextureFormat::RGBA8Unorm;
  Extent size;
  Bytes bytes;

  /// Filled with zeros.
  static Image blank(ir::TextureFormat format, Extent size);

  Texel at(uint32_t x, uint32_t y, uint32_t z = 0) const;
  void set(uint32_t x, uint32_t y, uint32_t z, const Texel& texel);
};

/// The texels of `bytes` in another format.
Bytes convertTexels(std::span<const std::byte> bytes, ir::TextureFormat from, ir::TextureFormat to);

/// A texture that holds `image`, with a full chain of box-filtered levels if `mipmapped`.
Texture makeTexture(std::string name, Image image, ir::Dimension dimension, bool mipmapped);

/// The next mip level: each texel is the mean of those that it covers. Layers stay apart, but the
/// slices of a 3D texture do not.
Image nextLevel(ir::TextureFormat format, ir::Dimension dimension, Extent size,
                std::span<const std::byte> bytes);

/// The share of pixels, from 0 to 1, within `tolerance` in every channel. The error is relative
/// where a value is greater than 1, and two NaNs agree.
double matchingShare(const Image& a, const Image& b, double tolerance = 2.0 / 255);

}  // namespace matiz::frame
