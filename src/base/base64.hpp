#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace matiz {

std::string encodeBase64(std::string_view bytes);

/// Gives nothing for what is not base64.
std::optional<std::string> decodeBase64(std::string_view text);

}  // namespace matiz
