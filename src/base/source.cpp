#include "base/source.hpp"

#include <algorithm>
#include <limits>
#include <mutex>

#include "base/error.hpp"
#include "base/utf8.hpp"

namespace matiz {

class SourceMap::IndexedFile : public SourceFile {
 public:
  explicit IndexedFile(SourceFile file) : SourceFile(std::move(file)) {}

  /// Found on first use, since a compile without errors has no need of them.
  const std::vector<uint32_t>& lineStarts() const {
    std::call_once(isIndexed_, [this] {
      lineStarts_ = {0};
      for (uint32_t i = 0; i < text.size(); ++i) {
        if (text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n'))
          lineStarts_.push_back(i + 1);
      }
    });
    return lineStarts_;
  }

 private:
  mutable std::once_flag isIndexed_;
  mutable std::vector<uint32_t> lineStarts_;
};

Range SourceMap::add(SourceFile file) {
  if (file.text.size() >= std::numeric_limits<uint32_t>::max() - next_) {
    throw inputError("{}: the sources are larger than 4 GB", file.name);
  }
  const Range range{next_, next_ + static_cast<uint32_t>(file.text.size())};
  // The gap gives the end of each file a position of its own.
  next_ = range.end + 1;
  entries_.push_back({range.begin, std::make_shared<const IndexedFile>(std::move(file))});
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

  const std::vector<uint32_t>& starts = entry.file->lineStarts();
  const auto line =
      static_cast<uint32_t>(std::ranges::upper_bound(starts, offset) - starts.begin());
  const size_t lineStart = starts[line - 1];
  const std::string_view rest = text.substr(lineStart);
  return Location{
      .file = entry.file->name,
      .line = line,
      .column = static_cast<uint32_t>(characterCount(rest.substr(0, offset - lineStart)) + 1),
      .excerpt = std::string(rest.substr(0, rest.find_first_of("\r\n"))),
  };
}

uint32_t SourceMap::endOfLine(uint32_t position) const {
  const std::string_view rest = text({position, UINT32_MAX});
  return position + std::min(rest.find_first_of("\r\n"), rest.size());
}

Error SourceMap::error(const Span& span, std::string message, std::vector<Note> notes) const {
  const bool spelledElsewhere = span.spelling && (span.spelling.begin < span.expansion.begin ||
                                                  span.spelling.begin > span.expansion.end);
  if (spelledElsewhere) notes.insert(notes.begin(), {"from this macro", locate(span.spelling)});
  return {Error::Kind::Input, std::move(message), locate(span.expansion), std::move(notes)};
}

}  // namespace matiz
