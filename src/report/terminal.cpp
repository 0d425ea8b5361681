#include "report/terminal.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "base/utf8.hpp"

namespace matiz::report {

std::string paint(std::string_view text, Emphasis emphasis, const TextStyle& style) {
  constexpr std::string_view kCodes[] = {"1", "2", "32", "1;33"};
  if (!style.color) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", kCodes[static_cast<size_t>(emphasis)], text);
}

std::string printable(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    // U+0080 to U+009F are controls too, and one of them stands for the escape and its bracket.
    const bool isWideControl = byte >= 0x80 && byte < 0xA0 && safe.ends_with('\xC2');
    if (isWideControl) safe.pop_back();
    safe += byte < ' ' || byte == 0x7F || isWideControl ? ' ' : c;
  }
  return safe;
}

std::string spellPlace(const Location& at) {
  return fmt::format("{}:{}:{}", printable(at.file), at.line, at.column);
}

std::string wrapped(std::string_view lead, std::string_view text) {
  constexpr size_t kColumns = 100;
  const size_t indent = characterCount(lead);
  std::string lines(lead);
  size_t column = indent;
  for (size_t start = 0; start < text.size();) {
    const std::string_view word = text.substr(start, text.find(' ', start) - start);
    if (column > indent) {
      const bool fits = column + 1 + characterCount(word) <= kColumns;
      lines += fits ? " " : "\n" + std::string(indent, ' ');
      column = fits ? column + 1 : indent;
    }
    lines += printable(word);
    column += characterCount(word);
    start += word.size() + 1;
  }
  return lines + "\n";
}

std::string clippedCode(std::string_view line, size_t columns) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
  if (line.size() <= columns) return printable(line);
  size_t end = columns;
  while (!startsCharacter(line[end])) --end;
  return printable(line.substr(0, end)) + "...";
}

std::string bar(double cells) {
  constexpr std::string_view kEighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  const auto eighths = static_cast<size_t>(std::max(std::lround(cells * 8), 1L));
  std::string text;
  for (size_t i = 0; i < eighths / 8; ++i) text += "█";
  return text.append(kEighths[eighths % 8]);
}

std::string milliseconds(double ms) {
  const int magnitude = ms > 0 ? static_cast<int>(std::floor(std::log10(ms))) : 0;
  return fmt::format("{:.{}f}", ms, std::clamp(2 - magnitude, 0, 4));
}

}  // namespace matiz::report
