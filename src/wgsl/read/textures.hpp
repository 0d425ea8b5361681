#pragma once

#include "wgsl/read/calls.hpp"

namespace matiz::wgsl::reading {

struct TextureFunction {
  std::string_view name;
  Op op;
  /// A letter for each argument after the texture; textures.cpp has the key.
  std::string_view arguments;
  bool (*takes)(const ir::TextureType& texture);
};

std::span<const TextureFunction> textureFunctions();

Operand callTexture(Context& context, const Call& call, Op op);

}  // namespace matiz::wgsl::reading
