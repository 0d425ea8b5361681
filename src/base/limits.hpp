#pragma once

#include <cstddef>
#include <cstdint>

/// Limits on input, set well above real use. Passing one is an input error, never a crash.
namespace matiz::limits {

constexpr size_t kSourceBytes = size_t{64} << 20;
/// Of expressions, statements, types and calls. Code that walks them may recurse this deep.
constexpr uint32_t kNesting = 256;
constexpr uint32_t kIncludeDepth = 64;
/// Tokens that macros and includes may add to one stage.
constexpr size_t kExpandedTokens = size_t{8} << 20;
/// Scalars in one value of array or struct type, outside storage buffers.
constexpr uint32_t kScalarsPerValue = 1U << 20;
constexpr uint32_t kTextureSide = 16384;
/// Of one texture or buffer that Matiz makes up.
constexpr size_t kResourceBytes = size_t{2} << 30;

}  // namespace matiz::limits
