#pragma once

#include <string>
#include <string_view>

namespace matiz::report::page {

std::string base64(std::string_view bytes);

/// In zlib's format, which a browser's DecompressionStream calls "deflate".
std::string deflated(std::string_view bytes);

}  // namespace matiz::report::page
