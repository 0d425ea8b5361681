#pragma once

#include <cstdint>
#include <string_view>

namespace matiz::study::check {

/// Whether a comment such as `// matiz-ignore overdraw, tiny-triangles: why` names `code`, on that
/// line of `text` or among the lines of comments right above it.
bool isSilenced(std::string_view text, uint32_t line, std::string_view code);

}  // namespace matiz::study::check
