#pragma once

#include <cstdint>

namespace matiz::emit {

/// Of an instruction in its function: a later one, or one nested in it, has a greater position.
using Position = uint32_t;
constexpr Position kNever = UINT32_MAX;

}  // namespace matiz::emit
