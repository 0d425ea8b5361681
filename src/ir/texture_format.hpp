#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace matiz::ir {

// WebGPU's uncompressed formats: enumerator, name, encoding, channels, bytes a texel.
// clang-format off
#define MATIZ_TEXTURE_FORMATS(X)                                    \
  X(R8Unorm,              "r8unorm",               Unorm,   1, 1)  \
  X(R8Snorm,              "r8snorm",               Snorm,   1, 1)  \
  X(R8Uint,               "r8uint",                Uint,    1, 1)  \
  X(R8Sint,               "r8sint",                Sint,    1, 1)  \
  X(R16Uint,              "r16uint",               Uint,    1, 2)  \
  X(R16Sint,              "r16sint",               Sint,    1, 2)  \
  X(R16Float,             "r16float",              Float,   1, 2)  \
  X(RG8Unorm,             "rg8unorm",              Unorm,   2, 2)  \
  X(RG8Snorm,             "rg8snorm",              Snorm,   2, 2)  \
  X(RG8Uint,              "rg8uint",               Uint,    2, 2)  \
  X(RG8Sint,              "rg8sint",               Sint,    2, 2)  \
  X(R32Float,             "r32float",              Float,   1, 4)  \
  X(R32Uint,              "r32uint",               Uint,    1, 4)  \
  X(R32Sint,              "r32sint",               Sint,    1, 4)  \
  X(RG16Uint,             "rg16uint",              Uint,    2, 4)  \
  X(RG16Sint,             "rg16sint",              Sint,    2, 4)  \
  X(RG16Float,            "rg16float",             Float,   2, 4)  \
  X(RGBA8Unorm,           "rgba8unorm",            Unorm,   4, 4)  \
  X(RGBA8UnormSrgb,       "rgba8unorm-srgb",       Srgb,    4, 4)  \
  X(RGBA8Snorm,           "rgba8snorm",            Snorm,   4, 4)  \
  X(RGBA8Uint,            "rgba8uint",             Uint,    4, 4)  \
  X(RGBA8Sint,            "rgba8sint",             Sint,    4, 4)  \
  X(BGRA8Unorm,           "bgra8unorm",            Unorm,   4, 4)  \
  X(BGRA8UnormSrgb,       "bgra8unorm-srgb",       Srgb,    4, 4)  \
  X(RGB10A2Uint,          "rgb10a2uint",           Uint,    4, 4)  \
  X(RGB10A2Unorm,         "rgb10a2unorm",          Unorm,   4, 4)  \
  X(RG11B10Ufloat,        "rg11b10ufloat",         Float,   3, 4)  \
  X(RG32Float,            "rg32float",             Float,   2, 8)  \
  X(RG32Uint,             "rg32uint",              Uint,    2, 8)  \
  X(RG32Sint,             "rg32sint",              Sint,    2, 8)  \
  X(RGBA16Uint,           "rgba16uint",            Uint,    4, 8)  \
  X(RGBA16Sint,           "rgba16sint",            Sint,    4, 8)  \
  X(RGBA16Float,          "rgba16float",           Float,   4, 8)  \
  X(RGBA32Float,          "rgba32float",           Float,   4, 16) \
  X(RGBA32Uint,           "rgba32uint",            Uint,    4, 16) \
  X(RGBA32Sint,           "rgba32sint",            Sint,    4, 16) \
  X(Depth16Unorm,         "depth16unorm",          Depth,   1, 2)  \
  X(Depth24Plus,          "depth24plus",           Depth,   1, 4)  \
  X(Depth24PlusStencil8,  "depth24plus-stencil8",  Depth,   2, 4)  \
  X(Depth32Float,         "depth32float",          Depth,   1, 4)  \
  X(Depth32FloatStencil8, "depth32float-stencil8", Depth,   2, 8)
// clang-format on

enum class TextureFormat : uint8_t {
#define MATIZ_ENUMERATOR(id, ...) id,
  MATIZ_TEXTURE_FORMATS(MATIZ_ENUMERATOR)
#undef MATIZ_ENUMERATOR
};

enum class Encoding : uint8_t { Unorm, Snorm, Srgb, Float, Uint, Sint, Depth };

struct FormatInfo {
  TextureFormat format;
  std::string_view name;
  Encoding encoding;
  uint32_t channels;  ///< For a depth format, 2 means that it has stencil.
  uint32_t bytes;
};

std::span<const FormatInfo> textureFormats();
const FormatInfo& info(TextureFormat format);
std::optional<TextureFormat> findTextureFormat(std::string_view name);

}  // namespace matiz::ir
