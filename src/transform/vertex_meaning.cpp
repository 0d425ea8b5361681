#include "transform/vertex_meaning.hpp"

#include <array>

#include "base/words.hpp"

namespace matiz::transform {
namespace {

struct Spelling {
  VertexMeaning meaning;
  std::string_view description;
  std::string_view words;
};

// The first that fits wins, so `vertexNormal` is a normal and `texturePosition` a uv.
constexpr std::array<Spelling, 6> kSpellings{{
    {VertexMeaning::Normal, "normal", "normal normals norm nrm nor dir direction ray"},
    {VertexMeaning::Bitangent, "bitangent", "bitangent binormal"},
    {VertexMeaning::Tangent, "tangent", "tangent tangents"},
    {VertexMeaning::Color, "colour", "color colour colors col rgb rgba tint"},
    {VertexMeaning::Uv, "uv", "uv uvs st tc tex texture texcoord texcoords"},
    {VertexMeaning::Position, "position", "position positions pos vertex vert point world xy xyz"},
}};

}  // namespace

VertexMeaning guessVertexMeaning(std::string_view name, const ir::Type& type) {
  if (!ir::isFloat(type.scalar)) return VertexMeaning::Constant;
  const Words words(name);
  for (const Spelling& spelling : kSpellings) {
    if (words.hasAny(spelling.words)) return spelling.meaning;
  }
  return type.width <= 2 ? VertexMeaning::Uv : VertexMeaning::Color;
}

std::string_view describe(VertexMeaning meaning) {
  for (const Spelling& spelling : kSpellings) {
    if (spelling.meaning == meaning) return spelling.description;
  }
  return "1";
}

}  // namespace matiz::transform
