#include "base/words.hpp"

#include <algorithm>

namespace matiz {
namespace {

constexpr bool isUpper(char c) {
  return c >= 'A' && c <= 'Z';
}
constexpr bool isLower(char c) {
  return c >= 'a' && c <= 'z';
}

bool isListed(std::string_view word, std::string_view list) {
  const std::vector<std::string_view> entries = split(list, ' ');
  return std::find(entries.begin(), entries.end(), word) != entries.end();
}

/// True at the S of `texelSize`, and at the M of `MVPMatrix`'s "Matrix".
bool startsWord(std::string_view name, size_t i) {
  if (i == 0 || !(isUpper(name[i - 1]) || isLower(name[i - 1]))) return true;
  return isUpper(name[i]) &&
         (isLower(name[i - 1]) || (i + 1 < name.size() && isLower(name[i + 1])));
}

}  // namespace

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = isUpper(c) ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = text.find(separator); end != text.npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

Words::Words(std::string_view identifier) {
  const std::string lower = lowerCase(identifier);
  for (size_t i = 0; i < lower.size(); ++i) {
    if (!isLower(lower[i])) continue;
    if (startsWord(identifier, i)) words_.emplace_back();
    words_.back() += lower[i];
  }
  if (words_.size() > 1 && isListed(words_.front(), "a f g i in u v")) words_.erase(words_.begin());
}

bool Words::hasAny(std::string_view list) const {
  return std::any_of(words_.begin(), words_.end(),
                     [&](const std::string& word) { return isListed(word, list); });
}

bool Words::isAny(std::string_view list) const {
  std::string whole;
  for (const std::string& word : words_) whole += word;
  return isListed(whole, list);
}

}  // namespace matiz
