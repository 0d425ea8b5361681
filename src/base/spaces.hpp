#pragma once

#include <cstddef>
#include <initializer_list>
#include <string_view>

namespace matiz {

/// The bytes of the odd space that `text` starts with, or 0. Web pages and editors leave these in
/// pasted text: no-break and zero-width spaces, and the byte order mark.
constexpr size_t pastedSpaceLength(std::string_view text) {
  for (const std::string_view space :
       {"\xC2\xA0", "\xE2\x80\x87", "\xE2\x80\xAF", "\xE2\x80\x8B", "\xEF\xBB\xBF"}) {
    if (text.starts_with(space)) return space.size();
  }
  return 0;
}

}  // namespace matiz
