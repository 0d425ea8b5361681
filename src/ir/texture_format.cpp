#include "ir/texture_format.hpp"

namespace matiz::ir {
namespace {

constexpr FormatInfo kFormats[] = {
#define MATIZ_ROW(id, name, encoding, channels, bytes) \
  {TextureFormat::id, name, Encoding::encoding, channels, bytes},
    MATIZ_TEXTURE_FORMATS(MATIZ_ROW)
#undef MATIZ_ROW
};

}  // namespace

std::span<const FormatInfo> textureFormats() {
  return kFormats;
}

const FormatInfo& info(TextureFormat format) {
  return kFormats[static_cast<size_t>(format)];
}

std::optional<TextureFormat> findTextureFormat(std::string_view name) {
  for (const FormatInfo& row : kFormats) {
    if (row.name == name) return row.format;
  }
  return std::nullopt;
}

}  // namespace matiz::ir
