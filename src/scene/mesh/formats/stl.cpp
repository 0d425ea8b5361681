// STL has no indices. Its normals are often zero or stale, so the triangles' own are used.

#include "base/error.hpp"
#include "base/words.hpp"
#include "scene/mesh/arrays.hpp"
#include "scene/mesh/formats/formats.hpp"
#include "scene/mesh/formats/plain_text.hpp"
#include "scene/mesh/formats/scanner.hpp"

namespace matiz::scene::mesh::formats {
namespace {

constexpr size_t kStlHeaderBytes = 80;
constexpr size_t kFacetBytes = 50;

/// A binary file's header may start with "solid" too, but its count has a zero byte. UTF-16 has one
/// from the start.
bool isTextStl(const SourceFile& file) {
  const SourceFile head{file.name, file.text.substr(0, 512)};
  if (const size_t zero = head.text.find('\0'); zero >= 4 && zero != std::string::npos)
    return false;
  const std::optional<SourceFile> text = plainText(head);
  return text && lowerCase(Scanner(*text).word().substr(0, 5)) == "solid";
}

std::vector<float> readBinaryFacets(Scanner& scanner) {
  scanner.take(kStlHeaderBytes);
  const size_t facets = scanner.binary<uint32_t>();
  if (facets > scanner.remaining() / kFacetBytes) {
    throw inputError("the file is cut short: it has {} of its {} triangles",
                     scanner.remaining() / kFacetBytes, facets);
  }
  std::vector<float> positions;
  positions.reserve(facets * 9);
  for (size_t facet = 0; facet < facets; ++facet) {
    scanner.take(3 * sizeof(float));
    for (int i = 0; i < 9; ++i) positions.push_back(scanner.binary<float>());
    scanner.take(sizeof(uint16_t));
  }
  return positions;
}

std::vector<float> readTextFacets(Scanner& scanner) {
  std::vector<float> positions;
  size_t facetStart = 0;
  bool isInSolid = false;
  for (std::string word; !(word = lowerCase(scanner.word())).empty();) {
    if (word == "vertex") {
      for (int i = 0; i < 3; ++i) positions.push_back(static_cast<float>(scanner.number()));
    } else if (word == "endfacet") {
      if (positions.size() != facetStart + 9) throw scanner.error("a facet needs three vertices");
      facetStart = positions.size();
    } else if (word == "solid" || word == "endsolid") {
      isInSolid = word == "solid";
      scanner.skipLine();
    }
  }
  if (isInSolid || facetStart != positions.size()) {
    throw scanner.error("the file is cut short: it ends inside a solid");
  }
  return positions;
}

}  // namespace

Model parseStl(const SourceFile& file) {
  const std::optional<SourceFile> text = isTextStl(file) ? plainText(file) : std::nullopt;
  Scanner scanner(text ? *text : file);
  const std::vector positions = text ? readTextFacets(scanner) : readBinaryFacets(scanner);
  return modelOf({.vertexCount = static_cast<uint32_t>(positions.size() / 3),
                  .attributes = {{std::string(kPosition), 3, toBytes(positions)}}});
}

}  // namespace matiz::scene::mesh::formats
