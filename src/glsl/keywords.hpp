#pragma once

#include <cstdint>
#include <string_view>

#include "ir/type.hpp"

namespace matiz::glsl {

enum class Keyword : uint8_t {
  None,
  Reserved,
  Unsupported,
  // What may start a declaration: types, then qualifiers.
  Type,
  Sampler,
  SeparateTexture,
  SeparateSampler,
  Struct,
  Invariant,
  Precise,
  Smooth,
  Flat,
  NoPerspective,
  Layout,
  Centroid,
  Sample,
  Const,
  Attribute,
  Varying,
  Uniform,
  Buffer,
  ReadOnly,
  Memory,  ///< `coherent` and the like, which change nothing here.
  In,
  Out,
  InOut,
  Lowp,
  Mediump,
  Highp,
  // The rest.
  Precision,
  If,
  Else,
  For,
  While,
  Do,
  Switch,
  Case,
  Default,
  Break,
  Continue,
  Return,
  Discard,
  True,
  False,
};

constexpr bool isTypeKeyword(Keyword keyword) {
  return keyword >= Keyword::Type && keyword <= Keyword::Struct;
}
constexpr bool isQualifier(Keyword keyword) {
  return keyword >= Keyword::Invariant && keyword <= Keyword::Highp;
}

/// A word that is not a plain name in some version.
struct KeywordInfo {
  Keyword es100 = Keyword::None;
  Keyword es300 = Keyword::None;
  ir::TypeId type;          ///< Of a Type.
  ir::TextureType texture;  ///< Of a Sampler or a SeparateTexture.
  /// What it is besides in ES 3.10 and desktop GLSL, where it stands as that would.
  Keyword later = Keyword::None;
};

/// Null for a word that is a plain name in all versions.
const KeywordInfo* findKeyword(std::string_view word);

/// GLSL's name for void, a scalar, a vector, a matrix or a sampler.
std::string builtinTypeName(const ir::Type& type);
/// Vulkan's name for a texture without its sampler.
std::string separateTextureName(const ir::TextureType& texture);

}  // namespace matiz::glsl
