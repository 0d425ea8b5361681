#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace matiz {

/// A place in a source file. Lines and columns count from 1; columns count characters.
struct Location {
  std::string file;
  uint32_t line = 0;
  uint32_t column = 0;
  /// The text of that line, where it is known.
  std::string excerpt;
};

/// More about an error: an earlier declaration, the macro it came from, or what to try.
struct Note {
  std::string message;
  std::optional<Location> location;
};

/// The one exception that Matiz throws. `what()` is ready to print: `FILE:LINE:COLUMN: error: ...`,
/// the line with a caret, then the notes.
class Error : public std::runtime_error {
 public:
  enum class Kind {
    Input,     ///< A shader, file or option is wrong or unsupported.
    Device,    ///< There is no device, or it failed.
    Internal,  ///< A bug in Matiz.
  };

  Error(Kind kind, std::string message, std::optional<Location> location = {},
        std::vector<Note> notes = {});

  Kind kind() const { return kind_; }
  const std::string& message() const { return message_; }
  const std::optional<Location>& location() const { return location_; }
  const std::vector<Note>& notes() const { return notes_; }

 private:
  Kind kind_;
  std::string message_;
  std::optional<Location> location_;
  std::vector<Note> notes_;
};

}  // namespace matiz
