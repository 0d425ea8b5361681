#pragma once

#include <string>
#include <string_view>

namespace matiz::wgsl {

/// `source`, after an entry point `cover` whose first three vertices cover the target.
inline std::string withCover(std::string_view source) {
  constexpr std::string_view kCover = R"(
@vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
  return vec4f(f32(i & 1) * 4 - 1, f32(i & 2) * 2 - 1, 0, 1);
})";
  return std::string(kCover).append(source);
}

}  // namespace matiz::wgsl
