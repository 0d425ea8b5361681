#include "scene/mesh/formats/plain_text.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "base/spaces.hpp"

namespace matiz::scene::mesh::formats {
namespace {

bool isSuspect(char c) {
  return c == ',' || static_cast<unsigned char>(c) >= 0x80;
}

/// The statements of OBJ and MTL that name a file or a material.
bool holdsName(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"mtllib", "usemtl", "newmtl", "map_", "norm"},
      [&](std::string_view keyword) { return line.starts_with(keyword); });
}

/// Only a comma between digits, in a word with no other comma and no point, can be a decimal one.
void replaceDecimalCommas(std::string& line) {
  const auto isDigit = [](char c) { return c >= '0' && c <= '9'; };
  for (size_t at = line.find(',', 1); at != line.npos; at = line.find(',', at + 1)) {
    if (!isDigit(line[at - 1]) || !isDigit(line[at + 1])) continue;
    const size_t before = line.find_last_of(" \t,.", at - 1);
    const size_t after = line.find_first_of(" \t,.", at + 1);
    const auto isEdge = [&](size_t i) {
      return i == line.npos || line[i] == ' ' || line[i] == '\t';
    };
    if (isEdge(before) && isEdge(after)) line[at] = '.';
  }
}

std::string plainLine(std::string_view line) {
  std::string plain;
  while (!line.empty()) {
    const size_t space = pastedSpaceLength(line);
    plain += space == 0 ? line.front() : ' ';
    line.remove_prefix(std::max<size_t>(space, 1));
  }
  replaceDecimalCommas(plain);
  return plain;
}

}  // namespace

std::optional<SourceFile> plainText(const SourceFile& file) {
  std::optional<std::string> text = decodeText(file.text);
  if (!text) return {};
  for (size_t at = text->find('\r'); at != text->npos; at = text->find('\r', at + 1)) {
    if ((*text)[at + 1] != '\n') (*text)[at] = '\n';
  }
  if (std::ranges::none_of(*text, isSuspect)) return SourceFile{file.name, std::move(*text)};

  SourceFile plain{file.name};
  plain.text.reserve(text->size());
  for (std::string_view rest = *text; !rest.empty();) {
    const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
    if (std::ranges::none_of(line, isSuspect) || holdsName(line)) {
      plain.text += line;
    } else {
      plain.text += plainLine(line);
    }
    rest.remove_prefix(line.size());
  }
  return plain;
}

}  // namespace matiz::scene::mesh::formats
