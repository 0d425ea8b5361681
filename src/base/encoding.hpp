#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace matiz {

/// Converts text in UTF-8, UTF-16 or UTF-32, with or without a byte order mark, to plain UTF-8.
/// Bytes that fit none of them are taken as Latin-1. Gives nothing for what is not text.
std::optional<std::string> decodeText(std::string_view bytes);

}  // namespace matiz
