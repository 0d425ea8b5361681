#include "scene/mesh/formats/scanner.hpp"

#include <charconv>

#include "base/error.hpp"

namespace matiz::scene::mesh::formats {
namespace {

constexpr std::string_view kWhiteSpace = " \t\r\n";
constexpr std::string_view kCutShort = "the file is cut short";

}  // namespace

std::string_view Scanner::word() {
  rest_.remove_prefix(std::min(rest_.find_first_not_of(kWhiteSpace), rest_.size()));
  lastWord_ = rest_.substr(0, rest_.find_first_of(kWhiteSpace));
  rest_.remove_prefix(lastWord_.size());
  return lastWord_;
}

double Scanner::number() {
  std::string_view digits = word();
  if (digits.empty()) throw error(std::string(kCutShort));
  if (digits.starts_with('+')) digits.remove_prefix(1);
  double value = 0;
  const char* end = std::to_address(digits.end());
  const std::from_chars_result result =
      std::from_chars(std::to_address(digits.begin()), end, value);
  if (result.ec != std::errc() || result.ptr != end) throw error("expected a number");
  return value;
}

void Scanner::skipLine() {
  const size_t end = rest_.find('\n');
  rest_.remove_prefix(end == rest_.npos ? rest_.size() : end + 1);
}

std::string_view Scanner::take(size_t bytes) {
  if (bytes > rest_.size()) throw inputError("{}", kCutShort);
  const std::string_view taken = rest_.substr(0, bytes);
  rest_.remove_prefix(bytes);
  return taken;
}

Error Scanner::error(std::string message) const {
  SourceMap sources;
  const uint32_t at = sources.add(file_).begin + (lastWord_.data() - file_.text.data());
  return sources.error(Span::of({at, at}), std::move(message));
}

}  // namespace matiz::scene::mesh::formats
