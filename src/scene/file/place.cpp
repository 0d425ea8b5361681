#include "scene/file/place.hpp"

#include "base/words.hpp"

namespace matiz::scene::file {

std::optional<Location> Place::location() const {
  if (!file) return {};
  const std::vector<std::string_view> lines = split(file->text, '\n');
  const std::string_view text = line - 1 < lines.size() ? lines[line - 1] : "";
  return Location{file->name, line, column, std::string(text.substr(0, text.find('\r')))};
}

}  // namespace matiz::scene::file
