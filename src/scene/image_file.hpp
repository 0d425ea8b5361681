#pragma once

#include <string>
#include <string_view>

#include "frame/image.hpp"

namespace matiz::scene {

/// Reads PNG, JPEG, HDR, EXR and what else stb_image knows, by content, with row 0 on top.
/// 8-bit files give rgba8unorm, 16-bit ones rgba16float, and HDR and EXR rgba32float.
frame::Image readImage(const std::string& path);
/// The same for a file that is in memory. Messages call it `name`.
frame::Image decodeImage(const std::string& name, std::string_view bytes);

/// The size and format that those would give, from the header. It is one texel where that cannot
/// be read, or is in a pipe, which gives it only once.
frame::Texture measureImage(const std::string& path);
frame::Texture measureImage(const std::string& name, std::string_view bytes);

/// Eight bits a channel. An 8-bit image is stored as it is, and others are clamped.
std::string encodePng(const frame::Image& image);
/// 32-bit floats, as a shader would read them.
std::string encodeExr(const frame::Image& image);

}  // namespace matiz::scene
