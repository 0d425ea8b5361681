#include "study/check/silence.hpp"

#include <algorithm>

namespace matiz::study::check {
namespace {

bool ignores(std::string_view line, std::string_view code) {
  constexpr std::string_view kMark = "matiz-ignore";
  constexpr std::string_view kSeparators = " \t,";
  const size_t mark = line.find(kMark, std::min(line.find("//"), line.find("/*")));
  if (mark == std::string_view::npos) return false;
  line.remove_prefix(mark + kMark.size());
  if (line.starts_with(':')) line.remove_prefix(1);
  // The reason, and the comment's end, are no codes.
  line = line.substr(0, line.find_first_of(":*"));
  for (size_t at = 0; at < line.size();) {
    const size_t end = std::min(line.find_first_of(kSeparators, at), line.size());
    if (line.substr(at, end - at) == code) return true;
    at = end + 1;
  }
  return false;
}

bool isOnlyComment(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
  line = line.substr(0, line.find_last_not_of(" \t") + 1);
  return line.starts_with("//") || (line.starts_with("/*") && line.find("*/") + 2 == line.size());
}

}  // namespace

bool isSilenced(std::string_view text, uint32_t line, std::string_view code) {
  bool isNamedAbove = false;
  for (uint32_t number = 1;; ++number) {
    const std::string_view current = text.substr(0, text.find_first_of("\r\n"));
    if (number == line) return isNamedAbove || ignores(current, code);
    if (current.size() == text.size()) return false;
    isNamedAbove = isOnlyComment(current) && (isNamedAbove || ignores(current, code));
    text.remove_prefix(current.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
  }
}

}  // namespace matiz::study::check
