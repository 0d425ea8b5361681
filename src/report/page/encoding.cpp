#include "report/page/encoding.hpp"

#include <cstdint>

#include <zlib.h>

#include "base/error.hpp"

namespace matiz::report::page {

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  text.reserve((bytes.size() + 2) / 3 * 4);
  for (size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view group = bytes.substr(at, 3);
    uint32_t bits = 0;
    for (size_t i = 0; i < group.size(); ++i) {
      bits |= uint32_t{static_cast<uint8_t>(group[i])} << (16 - (8 * i));
    }
    for (size_t i = 0; i < 4; ++i) {
      text += i <= group.size() ? kDigits[(bits >> (18 - (6 * i))) & 63] : '=';
    }
  }
  return text;
}

std::string deflated(std::string_view bytes) {
  // Higher levels take several times as long on a model's textures, and win little.
  constexpr int kLevel = 4;
  uLongf size = compressBound(bytes.size());
  std::string packed(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(packed.data()), &size,
                reinterpret_cast<const Bytef*>(bytes.data()), bytes.size(), kLevel) != Z_OK) {
    throw internalError("could not compress the page's data");
  }
  packed.resize(size);
  return packed;
}

}  // namespace matiz::report::page
