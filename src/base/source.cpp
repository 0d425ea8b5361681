#include "base/source.hpp"

#include <algorithm>
#include <limits>

#include "base/error.hpp"
#include "base/utf8.hpp"

namespace matiz {

Range SourceMap::add(SourceFile file) {
  if (file.text.size() >= std::numeric_limits<uint32_t>::max() - next_) {
    throw inputError("{}: the sources are larger than 4 GB", file.name);
  }
  const Range range{next_, next_ + static_cast<uint32_t>(file.text.size())};
  // The gap gives the end of each file a position of its own.
  next_ = range.end + 1;
  entries_.push_back({range.begin, std::make_shared<const SourceFile>(std::move(file))});
  return range;
}

const SourceMap::Entry& SourceMap::entryOf(Range range) const {
  const auto after = std::ranges::upper_bound(entries_, range.begin, {}, &Entry::begin);
  if (after == entries_.begin() || range.begin >= next_) {
    throw internalError("position {} is in no source file", range.begin);
  }
  return *std::prev(after);
}

std::string_view SourceMap::text(Range range) const {
  const Entry& entry = entryOf(range);
  return std::string_view(entry.file->text)
      .substr(range.begin - entry.begin, range.end - range.begin);
}

const SourceFile& SourceMap::fileOf(Range range) const {
  return *entryOf(range).file;
}

std::optional<Location> SourceMap::locate(Range range) const {
  if (!range) return std::nullopt;
  const Entry& entry = entryOf(range);
  const std::string_view text = entry.file->text;
  const size_t offset = range.begin - entry.begin;

  uint32_t line = 1;
  size_t lineStart = 0;
  for (size_t i = 0; i < offset; ++i) {
    if (text[i] == '\n' || (text[i] == '\r' && text.substr(i + 1, 1) != "\n")) {
      ++line;
      lineStart = i + 1;
    }
  }
  const std::string_view rest = text.substr(lineStart);
  return Location{
      .file = entry.file->name,
      .line = line,
      .column = static_cast<uint32_t>(characterCount(rest.substr(0, offset - lineStart)) + 1),
      .excerpt = std::string(rest.substr(0, rest.find_first_of("\r\n"))),
  };
}

Error SourceMap::error(const Span& span, std::string message, std::vector<Note> notes) const {
  const bool spelledElsewhere = span.spelling && (span.spelling.begin < span.expansion.begin ||
                                                  span.spelling.begin > span.expansion.end);
  if (spelledElsewhere) notes.insert(notes.begin(), {"from this macro", locate(span.spelling)});
  return {Error::Kind::Input, std::move(message), locate(span.expansion), std::move(notes)};
}

}  // namespace matiz
