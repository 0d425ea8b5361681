#pragma once

#include <cstddef>
#include <string_view>

namespace matiz {

/// Throws an input Error if JSON, which may have comments, is nested too deeply or has more values.
/// Parsed, a value may take fifty times the room of its text, so this comes first.
void checkJsonSize(std::string_view text, size_t mostValues);

}  // namespace matiz
