#include "base/error.hpp"

#include <algorithm>
#include <string_view>

#include "base/utf8.hpp"

namespace matiz {
namespace {

constexpr size_t kExcerptWidth = 200;

/// The line, clipped around the column, over a caret. Tabs are repeated so that the caret lines up.
std::string excerptWithCaret(const Location& location) {
  const size_t caret = std::max<size_t>(location.column, 1) - 1;
  const size_t length = characterCount(location.excerpt);
  const size_t lastStart = length - std::min(length, kExcerptWidth);
  const size_t start = std::min(caret - std::min(caret, kExcerptWidth / 2), lastStart);

  std::string line;
  std::string margin;
  size_t column = 0;
  for (const char byte : location.excerpt) {
    column += startsCharacter(byte) ? 1 : 0;
    if (column <= start) continue;
    if (column > start + kExcerptWidth) break;
    // Control characters would be obeyed by the terminal.
    const bool isControl = (static_cast<unsigned char>(byte) < ' ' && byte != '\t') || byte == 0x7F;
    line += isControl ? '?' : byte;
    if (startsCharacter(byte) && column <= caret) margin += byte == '\t' ? '\t' : ' ';
  }
  return fmt::format("\n{}\n{}^", line, margin);
}

std::string describe(std::string_view severity, std::string_view message,
                     const std::optional<Location>& location) {
  if (!location) return fmt::format("{}: {}", severity, message);
  return fmt::format("{}:{}:{}: {}: {}{}", location->file, location->line, location->column,
                     severity, message,
                     location->excerpt.empty() ? "" : excerptWithCaret(*location));
}

std::string describe(Error::Kind kind, std::string_view message,
                     const std::optional<Location>& location, const std::vector<Note>& notes) {
  std::string text =
      describe(kind == Error::Kind::Internal ? "internal error" : "error", message, location);
  for (const Note& note : notes) text += "\n" + describe("note", note.message, note.location);
  return text;
}

}  // namespace

Error::Error(Kind kind, std::string message, std::optional<Location> location,
             std::vector<Note> notes)
    : std::runtime_error(describe(kind, message, location, notes)),
      kind_(kind),
      message_(std::move(message)),
      location_(std::move(location)),
      notes_(std::move(notes)) {}

}  // namespace matiz
