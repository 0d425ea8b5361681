#include "glsl/keywords.hpp"

#include <utility>
#include <vector>

#include <fmt/core.h>

#include "base/hash_map.hpp"

namespace matiz::glsl {
namespace {

using ir::Dimension;
using ir::ScalarKind;

struct KeywordRow {
  std::string_view word;
  Keyword es100;
  Keyword es300 = es100;
};

// clang-format off
std::vector<KeywordRow> keywordRows() {
  using enum Keyword;
  return {
      {"struct", Struct}, {"invariant", Invariant}, {"const", Const}, {"uniform", Uniform},
      {"in", In}, {"out", Out}, {"inout", InOut}, {"precision", Precision},
      {"lowp", Lowp}, {"mediump", Mediump}, {"highp", Highp},
      {"if", If}, {"else", Else}, {"for", For}, {"while", While}, {"do", Do},
      {"break", Break}, {"continue", Continue}, {"return", Return}, {"discard", Discard},
      {"true", True}, {"false", False},
      {"attribute", Attribute, Reserved}, {"varying", Varying, Reserved},
      {"switch", Reserved, Switch}, {"default", Reserved, Default}, {"flat", Reserved, Flat},
      {"case", None, Case}, {"smooth", None, Smooth}, {"layout", None, Layout},
      {"centroid", None, Centroid}, {"packed", Reserved, None},
  };
}

constexpr std::string_view kReserved[] = {
    "asm", "class", "union", "enum", "typedef", "template", "this", "goto", "inline", "noinline",
    "volatile", "public", "static", "extern", "external", "interface", "long", "short", "double",
    "half", "fixed", "unsigned", "superp", "input", "output", "hvec2", "hvec3", "hvec4", "dvec2",
    "dvec3", "dvec4", "fvec2", "fvec3", "fvec4", "sampler1D", "sampler1DShadow", "sampler2DRect",
    "sampler3DRect", "sampler2DRectShadow", "sizeof", "cast", "namespace", "using",
};

constexpr std::string_view kReservedInEs300[] = {
    "coherent", "restrict", "readonly", "writeonly", "resource", "atomic_uint", "noperspective",
    "patch", "sample", "subroutine", "common", "partition", "active", "filter",
    "image1D", "image2D", "image3D", "imageCube", "image1DArray", "image2DArray", "imageBuffer",
    "iimage1D", "iimage2D", "iimage3D", "iimageCube", "iimage1DArray", "iimage2DArray",
    "iimageBuffer", "uimage1D", "uimage2D", "uimage3D", "uimageCube", "uimage1DArray",
    "uimage2DArray", "uimageBuffer", "image1DShadow", "image2DShadow", "image1DArrayShadow",
    "image2DArrayShadow", "sampler1DArray", "sampler1DArrayShadow", "isampler1D",
    "isampler1DArray", "usampler1D", "usampler1DArray", "isampler2DRect", "usampler2DRect",
    "samplerBuffer", "isamplerBuffer", "usamplerBuffer", "sampler2DMS", "isampler2DMS",
    "usampler2DMS", "sampler2DMSArray", "isampler2DMSArray", "usampler2DMSArray",
};

constexpr std::pair<std::string_view, Keyword> kLaterWords[] = {
    {"precise", Keyword::Precise}, {"noperspective", Keyword::NoPerspective}, {"sample", Keyword::Sample}, {"buffer", Keyword::Buffer},
    {"readonly", Keyword::ReadOnly}, {"writeonly", Keyword::Memory}, {"coherent", Keyword::Memory}, {"volatile", Keyword::Memory},
    {"restrict", Keyword::Memory}, {"sampler", Keyword::SeparateSampler}, {"samplerShadow", Keyword::SeparateSampler},
};
// clang-format on

class KeywordTable {
 public:
  KeywordTable() {
    for (const KeywordRow& row : keywordRows()) words_[row.word] = {row.es100, row.es300};
    for (const std::string_view word : kReserved)
      words_[word] = {Keyword::Reserved, Keyword::Reserved};
    for (const std::string_view word : kReservedInEs300)
      words_[word] = {Keyword::None, Keyword::Reserved};
    addValueTypes();
    addSamplers();
    addLaterTextures();
    for (const auto& [word, keyword] : kLaterWords) words_[word].later = keyword;
  }

  const KeywordInfo* find(std::string_view word) const { return words_.find(word); }

 private:
  void add(std::string_view word, const KeywordInfo& info) { words_[word] = info; }

  void addValueTypes() {
    const ir::Types types;
    const auto addType = [&](ir::TypeId type, bool isInEs100) {
      add(builtinTypeName(types[type]),
          {isInEs100 ? Keyword::Type : Keyword::None, Keyword::Type, type});
    };
    addType(ir::kVoid, true);
    for (const auto kind :
         {ScalarKind::Bool, ScalarKind::Int, ScalarKind::Uint, ScalarKind::Float}) {
      for (uint32_t width = 1; width <= 4; ++width) {
        addType(ir::vectorType(kind, width), kind != ScalarKind::Uint);
      }
    }
    for (uint32_t columns = 2; columns <= 4; ++columns) {
      addType(ir::matrixType(columns, columns), true);
      for (uint32_t rows = 2; rows <= 4; ++rows) {
        add(fmt::format("mat{}x{}", columns, rows),
            {Keyword::None, Keyword::Type, ir::matrixType(columns, rows)});
      }
    }
  }

  void addSamplers() {
    const auto addSampler = [&](const ir::TextureType& texture) {
      add(builtinTypeName({.kind = ir::TypeKind::Texture, .texture = texture}),
          {Keyword::None, Keyword::Sampler, {}, texture});
    };
    for (const auto shape : {Dimension::D2, Dimension::D3, Dimension::Cube, Dimension::D2Array}) {
      for (const auto kind : {ScalarKind::Float, ScalarKind::Int, ScalarKind::Uint}) {
        addSampler({shape, kind});
      }
      if (shape != Dimension::D3) addSampler({.dimension = shape, .depth = true});
    }
    words_["sampler2D"].es100 = words_["samplerCube"].es100 = Keyword::Sampler;
    words_["sampler3D"].es100 = words_["sampler2DShadow"].es100 = Keyword::Reserved;
  }

  void addLaterTexture(const ir::TextureType& texture) {
    const auto mark = [&](std::string_view word, Keyword keyword) {
      KeywordInfo& info = words_[word];
      info.texture = texture;
      info.later = keyword;
    };
    mark(builtinTypeName({.kind = ir::TypeKind::Texture, .texture = texture}), Keyword::Sampler);
    if (!texture.depth) mark(separateTextureName(texture), Keyword::SeparateTexture);
  }

  void addLaterTextures() {
    using enum Dimension;
    for (const auto kind : {ScalarKind::Float, ScalarKind::Int, ScalarKind::Uint}) {
      for (const auto shape : {D2, D3, Cube, D2Array, CubeArray}) addLaterTexture({shape, kind});
      addLaterTexture({.sampled = kind, .multisampled = true});
    }
    addLaterTexture({.dimension = CubeArray, .depth = true});
  }

  HashMap<std::string, KeywordInfo> words_;
};

}  // namespace

const KeywordInfo* findKeyword(std::string_view word) {
  static const KeywordTable kTable;
  return kTable.find(word);
}

std::string builtinTypeName(const ir::Type& type) {
  constexpr std::string_view kScalars[] = {"bool", "int", "uint", "float"};
  constexpr std::string_view kPrefixes[] = {"b", "i", "u", ""};
  constexpr std::string_view kDimensions[] = {"1D", "2D", "2DArray", "3D", "Cube", "CubeArray"};
  const auto kind = static_cast<size_t>(type.scalar);
  switch (type.kind) {
    case ir::TypeKind::Scalar: return std::string(kScalars[kind]);
    case ir::TypeKind::Vector: return fmt::format("{}vec{}", kPrefixes[kind], type.width);
    case ir::TypeKind::Matrix:
      if (type.count == type.width) return fmt::format("mat{}", type.count);
      return fmt::format("mat{}x{}", type.count, type.width);
    case ir::TypeKind::Texture:
      return fmt::format("{}sampler{}{}{}", kPrefixes[static_cast<size_t>(type.texture.sampled)],
                         kDimensions[static_cast<size_t>(type.texture.dimension)],
                         type.texture.multisampled ? "MS" : "", type.texture.depth ? "Shadow" : "");
    case ir::TypeKind::Sampler: return "sampler";
    default: return "void";
  }
}

std::string separateTextureName(const ir::TextureType& texture) {
  constexpr std::string_view kCombined = "sampler";
  std::string name = builtinTypeName({.kind = ir::TypeKind::Texture, .texture = texture});
  return name.replace(name.find(kCombined), kCombined.size(), "texture");
}

}  // namespace matiz::glsl
