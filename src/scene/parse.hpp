#pragma once

// Settings as a user types them, in any locale. What does not parse is an input Error that shows
// the right form.

#include <string>
#include <string_view>

#include "scene/options.hpp"

namespace matiz::scene {

double parseNumber(std::string_view text);
/// Decimal, `0x` or `0b`.
uint32_t parseUnsigned(std::string_view text);
/// Bytes, or a number with kB, MB, GB, KiB, MiB or GiB.
uint64_t parseByteCount(std::string_view text);
/// `WxH`.
frame::Extent parseSize(std::string_view text);
ir::TextureFormat parseFormat(std::string_view text);
/// `NAME[=VALUE]`.
glsl::Define parseDefine(std::string_view text);
/// `NAME=V[,V...]`, where `true` and `false` are 1 and 0.
UniformSetting parseUniformSetting(std::string_view text);
/// `NAME=FILE|noise:WxH[xD]:FORMAT|smooth:WxH[xD]:FORMAT[,nearest|linear|mipmap][,clamp|repeat]`.
TextureSetting parseTextureSetting(std::string_view text);
/// `NAME=FILE|zeros:N|random:N[:MIN:MAX]`.
BufferSetting parseBufferSetting(std::string_view text);
/// `X[,Y[,Z]]`.
std::array<uint32_t, 3> parseWorkgroups(std::string_view text);

/// The inverse of parseSize, with the depth where there is one.
std::string toString(frame::Extent size);

}  // namespace matiz::scene
