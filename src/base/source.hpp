#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "matiz/error.hpp"

namespace matiz {

/// UTF-8 text, and the name that messages call it by.
struct SourceFile {
  std::string name;
  std::string text;
};

/// Bytes [begin, end) of a SourceMap, which numbers the bytes of all its files in one run from 1.
struct Range {
  uint32_t begin = 0;
  uint32_t end = 0;

  explicit operator bool() const { return begin != 0; }
  bool operator==(const Range&) const = default;
};

/// Where something came from. The two ranges differ only inside a macro.
struct Span {
  Range expansion;  ///< What the user sees in the code: for a macro, its outermost use.
  Range spelling;   ///< Where the characters are written: for a macro, inside its definition.

  static Span of(Range range) { return {range, range}; }
  explicit operator bool() const { return static_cast<bool>(expansion); }
  bool operator==(const Span&) const = default;
};

/// The span from the start of `first` to the end of `last`.
inline Span join(const Span& first, const Span& last) {
  if (!first || !last) return first ? first : last;
  const Range expansion{first.expansion.begin, std::max(first.expansion.end, last.expansion.end)};
  const bool inOneMacro = first.expansion == last.expansion && first.spelling != first.expansion;
  if (!inOneMacro) return Span::of(expansion);
  return {expansion, {first.spelling.begin, std::max(first.spelling.end, last.spelling.end)}};
}

/// The files that one module was read from. Copies share the text, which never moves.
class SourceMap {
 public:
  /// Returns the range of the whole file.
  Range add(SourceFile file);

  std::string_view text(Range range) const;
  const SourceFile& fileOf(Range range) const;
  std::optional<Location> locate(Range range) const;
  /// The first line break from `position` on, or the end of its file.
  uint32_t endOfLine(uint32_t position) const;

  /// An input error at `span`, with a note on the macro that it is spelled in, if any.
  Error error(const Span& span, std::string message, std::vector<Note> notes = {}) const;

 private:
  class IndexedFile;
  struct Entry {
    uint32_t begin;
    std::shared_ptr<const IndexedFile> file;
  };

  const Entry& entryOf(Range range) const;

  std::vector<Entry> entries_;
  uint32_t next_ = 1;
};

}  // namespace matiz
