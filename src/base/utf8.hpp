#pragma once

#include <cstddef>
#include <string_view>

namespace matiz {

constexpr bool startsCharacter(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0) != 0x80;
}

constexpr size_t characterCount(std::string_view text) {
  size_t count = 0;
  for (const char byte : text) count += startsCharacter(byte) ? 1 : 0;
  return count;
}

}  // namespace matiz
