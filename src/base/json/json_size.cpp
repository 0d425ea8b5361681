#include "base/json/json_size.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/quantities.hpp"

namespace matiz {
namespace {

/// The last place of the string or comment that starts at `at`.
size_t endOfQuoted(std::string_view text, size_t at) {
  if (text.substr(at, 2) == "//") return std::min(text.find('\n', at), text.size());
  if (text.substr(at, 2) == "/*") return std::min(text.find("*/", at + 2), text.size()) + 1;
  if (text[at] != '"') return at;
  for (++at; at < text.size() && text[at] != '"';) at += text[at] == '\\' ? 2 : 1;
  return at;
}

}  // namespace

void checkJsonSize(std::string_view text, size_t mostValues) {
  size_t depth = 0;
  size_t values = 1;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    const bool opens = c == '[' || c == '{';
    if (c == '"' || c == '/') at = endOfQuoted(text, at);
    if ((c == ']' || c == '}') && depth > 0) --depth;
    if (opens && ++depth > limits::kNesting) {
      throw inputError("its JSON is nested too deeply; the limit is {} levels", limits::kNesting);
    }
    if ((opens || c == ',') && ++values > mostValues) {
      throw inputError("its JSON has more than {} values, which is the limit", grouped(mostValues));
    }
  }
}

}  // namespace matiz
