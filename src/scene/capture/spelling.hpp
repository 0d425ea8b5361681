#pragma once

// WebGPU's strings, as the values of a Frame.

#include <string>
#include <string_view>

#include "base/json/json_value.hpp"
#include "frame/frame.hpp"

namespace matiz::scene::capture {

/// The position of the text of `value` among `names`, which are separated by spaces.
size_t positionAmong(const JsonValue& value, std::string_view names);

/// `names` are in the order of the enumerators.
template <class Enum>
Enum choice(const JsonValue& value, std::string_view names, Enum otherwise) {
  return value ? static_cast<Enum>(positionAmong(value, names)) : otherwise;
}

frame::Compare toCompare(const JsonValue& value);
frame::VertexFormat toVertexFormat(const JsonValue& value);

/// For a format that a Frame lacks, such as a compressed one, the nearest that it has.
ir::TextureFormat toTextureFormat(const JsonValue& value);

/// One line that is safe to print, of a text that the application chose. Empty if it is absent.
std::string toLabel(const JsonValue& value);

}  // namespace matiz::scene::capture
