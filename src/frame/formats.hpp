#pragma once

// What can be done with a texel format.

#include "ir/type.hpp"

namespace matiz::frame {

inline bool holdsIntegers(const ir::FormatInfo& format) {
  return format.encoding == ir::Encoding::Uint || format.encoding == ir::Encoding::Sint;
}

/// Not every device filters these.
inline bool isFloat32(const ir::FormatInfo& format) {
  return format.encoding == ir::Encoding::Float && format.bytes == 4 * format.channels;
}

/// But for depth that is compared.
inline bool neverFilters(const ir::FormatInfo& format) {
  return holdsIntegers(format) || format.encoding == ir::Encoding::Depth;
}

/// Whether WebGPU has every device multisample and resolve this colour format.
inline bool canResolve(const ir::FormatInfo& format) {
  return !holdsIntegers(format) && format.bytes < 4 * format.channels;
}

/// Formats that differ only in being sRGB hold the same bytes.
inline ir::TextureFormat withoutSrgb(ir::TextureFormat format) {
  if (format == ir::TextureFormat::BGRA8UnormSrgb) return ir::TextureFormat::BGRA8Unorm;
  return format == ir::TextureFormat::RGBA8UnormSrgb ? ir::TextureFormat::RGBA8Unorm : format;
}

/// Four 32-bit channels of that kind.
inline ir::TextureFormat widestFormat(ir::ScalarKind kind) {
  if (kind == ir::ScalarKind::Int) return ir::TextureFormat::RGBA32Sint;
  return kind == ir::ScalarKind::Uint ? ir::TextureFormat::RGBA32Uint
                                      : ir::TextureFormat::RGBA32Float;
}

}  // namespace matiz::frame
