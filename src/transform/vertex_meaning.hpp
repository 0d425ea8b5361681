#pragma once

#include <cstdint>
#include <string_view>

#include "ir/type.hpp"

namespace matiz::transform {

/// What an attribute or a varying probably holds. Integers have no meaning but Constant.
enum class VertexMeaning : uint8_t { Position, Uv, Normal, Tangent, Bitangent, Color, Constant };

/// By its name, or by its type where the name says nothing.
VertexMeaning guessVertexMeaning(std::string_view name, const ir::Type& type);

/// As a list of assumptions words it.
std::string_view describe(VertexMeaning meaning);

}  // namespace matiz::transform
