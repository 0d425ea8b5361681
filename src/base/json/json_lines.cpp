#include "base/json/json_lines.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "base/error.hpp"

namespace matiz {
namespace {

nlohmann::json parsePart(const SourceFile& file, size_t begin, size_t size) {
  size_t offset = 0;
  std::string_view reason = "a number is too large";
  try {
    return nlohmann::json::parse(std::string_view(file.text).substr(begin, size));
  } catch (const nlohmann::json::parse_error& error) {
    offset = std::min(error.byte - 1, size);
    reason = error.byte > size ? "it ends too early" : "unexpected text";
  } catch (const nlohmann::json::out_of_range&) {  // NOLINT(bugprone-empty-catch): it has no place.
  }
  SourceMap sources;
  const auto at = static_cast<uint32_t>(sources.add(file).begin + begin + offset);
  throw sources.error(Span::of({at, at}), fmt::format("this is not JSON: {}", reason));
}

}  // namespace

std::vector<nlohmann::json> parseJsonLines(const SourceFile& file) {
  constexpr std::string_view kSpace = " \t\r\n";
  const std::string_view text = file.text;
  size_t begin = text.find_first_not_of(kSpace);
  if (begin == std::string_view::npos) throw inputError("'{}' is empty", file.name);
  const auto lineEnd = [&] { return std::min(text.find('\n', begin), text.size()); };
  const bool hasLines = text.find_first_not_of(kSpace, lineEnd()) != std::string_view::npos &&
                        nlohmann::json::accept(text.substr(begin, lineEnd() - begin));
  std::vector<nlohmann::json> values;
  while (begin != std::string_view::npos) {
    const size_t end = hasLines ? lineEnd() : text.size();
    values.push_back(parsePart(file, begin, end - begin));
    begin = text.find_first_not_of(kSpace, end);
  }
  return values;
}

}  // namespace matiz
