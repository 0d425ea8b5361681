#include "variant/rewrite/tokens.hpp"

#include <algorithm>
#include <cctype>

#include "base/limits.hpp"

namespace matiz::variant::rewrite {
namespace {

size_t blockCommentEnd(std::string_view text, size_t at, bool nests) {
  size_t depth = 1;
  for (at += 2; at < text.size() && depth > 0; ++at) {
    const bool opens = nests && text.substr(at, 2) == "/*";
    if (!opens && text.substr(at, 2) != "*/") continue;
    depth = opens ? depth + 1 : depth - 1;
    ++at;
  }
  return at;
}

size_t directiveEnd(std::string_view text, size_t at) {
  while (at < text.size() && text[at] != '\n' && text[at] != '\r') {
    if (text.substr(at, 2) == "//") return at;
    if (text.substr(at, 2) == "/*") {
      at = blockCommentEnd(text, at, false);
    } else if (text[at] == '\\') {
      at += text.substr(at + 1, 2) == "\r\n" ? 3 : 2;
    } else {
      ++at;
    }
  }
  return std::min(at, text.size());
}

bool opensGroup(std::string_view text) {
  return text == "(" || text == "[" || text == "{";
}

bool closesGroup(std::string_view text) {
  return text == ")" || text == "]" || text == "}";
}

}  // namespace

bool isWordCharacter(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) != 0 || c == '_' || byte >= 0x80;
}

Tokens::Tokens(std::string_view text, bool isWgsl) : text_(text), isWgsl_(isWgsl) {
  for (size_t at = 0; at < text.size();) {
    const size_t begin = at++;
    if (std::isspace(static_cast<unsigned char>(text[begin])) != 0) continue;
    if (text.substr(begin, 2) == "//") {
      at = std::min(text.find_first_of("\r\n", begin), text.size());
      continue;
    }
    if (text.substr(begin, 2) == "/*") {
      at = blockCommentEnd(text, begin, isWgsl);
      continue;
    }
    if (text[begin] == '#') at = directiveEnd(text, at);
    while (isWordCharacter(text[begin]) && at < text.size() && isWordCharacter(text[at])) ++at;
    tokens_.push_back({text.substr(begin, at - begin), begin});
  }
}

Token Tokens::operator[](size_t index) const {
  return index < size() ? tokens_[index] : Token{{}, text_.size()};
}

size_t Tokens::at(size_t offset) const {
  return std::ranges::lower_bound(tokens_, offset, {}, &Token::begin) - tokens_.begin();
}

size_t Tokens::closing(size_t index) const {
  for (size_t depth = 0; index < size(); ++index) {
    if (opensGroup(tokens_[index].text)) ++depth;
    if (closesGroup(tokens_[index].text) && --depth == 0) break;
  }
  return index;
}

size_t Tokens::skipGroup(size_t index) const {
  return std::min((opensGroup((*this)[index].text) ? closing(index) : index) + 1, size());
}

bool Tokens::hasDirective(const Statement& statement) const {
  return std::any_of(begin() + statement.first, begin() + std::min(statement.end, size()),
                     [](const Token& token) { return token.isDirective(); });
}

bool Tokens::has(std::initializer_list<std::string_view> words) const {
  return !std::ranges::search(tokens_, words, {}, &Token::text).empty();
}

size_t Tokens::find(std::string_view text, size_t index) const {
  while (index < size() && tokens_[index].text != text) index = skipGroup(index);
  return index;
}

std::string_view Tokens::text(size_t first, size_t end) const {
  if (first >= end) return {};
  return text_.substr((*this)[first].begin, (*this)[end - 1].end() - (*this)[first].begin);
}

std::vector<Statement> Tokens::declarations() const {
  std::vector<Statement> all;
  for (size_t index = 0; index < size(); index = all.back().end) {
    Statement& declaration = all.emplace_back(Statement{index, index + 1});
    if (tokens_[index].isDirective()) continue;
    for (; index < size() && tokens_[index].text != ";"; index = skipGroup(index)) {
      // In GLSL a struct or a block goes on after its brace.
      const bool isLastPart = isWgsl_ || (index > 0 && tokens_[index - 1].text == ")");
      if (tokens_[index].text != "{" || !isLastPart) continue;
      declaration.inner = statementAt(index, 0).inner;
      index = closing(index);
      break;
    }
    declaration.end = std::min(index + 1, size());
  }
  return all;
}

size_t Tokens::nameIndex(const Statement& declaration) const {
  size_t index = declaration.first;
  if (isWgsl_) {
    while ((*this)[index].text == "@")
      index = (*this)[index + 2].text == "(" ? skipGroup(index + 2) : index + 2;
    return (*this)[index + 1].text == "<" ? find(">", index) + 1 : index + 1;
  }
  size_t name = index;
  for (; index < declaration.end; index = skipGroup(index)) {
    const std::string_view text = tokens_[index].text;
    if (text == "(" && tokens_[name].text == "layout") continue;
    if (text == "(" || text == "{" || text == "=" || text == ",") break;
    if (isWordCharacter(text[0])) name = index;
  }
  return name;
}

std::string_view Tokens::nameOf(const Statement& declaration) const {
  return (*this)[nameIndex(declaration)].text;
}

size_t Tokens::parametersOf(const Statement& declaration) const {
  return nameIndex(declaration) + 1;
}

size_t Tokens::lineStart(size_t offset) const {
  return offset == 0 ? 0 : text_.find_last_of("\r\n", offset - 1) + 1;
}

std::string_view Tokens::indentAt(size_t offset) const {
  const std::string_view line = text_.substr(lineStart(offset));
  return line.substr(0, line.find_first_not_of(" \t"));
}

size_t Tokens::above(const Statement& declaration) const {
  const size_t begin = (*this)[declaration.first].begin;
  const size_t earliest = declaration.first == 0 ? 0 : tokens_[declaration.first - 1].end();
  size_t start = lineStart(begin);
  if (start + indentAt(start).size() != begin) return begin;
  while (start > earliest) {
    const size_t lineEnd = start - (start > 1 && text_.substr(start - 2, 2) == "\r\n" ? 2 : 1);
    const size_t previous = lineStart(lineEnd);
    if (previous < earliest || text_.substr(previous + indentAt(previous).size(), 2) != "//") break;
    start = previous;
  }
  // A comment that opens the file is about all of it.
  return start == 0 ? lineStart(begin) : start;
}

Statement Tokens::statementAt(size_t index, size_t depth) const {
  Statement statement{index, index + 1};
  const std::string_view word = (*this)[index].text;
  const auto addInner = [&](size_t at, bool isBody) {
    statement.inner.push_back(statementAt(at, depth + 1));
    statement.inner.back().isBody = isBody;
    statement.end = statement.inner.back().end;
  };
  if ((*this)[index].isDirective() || index >= size() || depth > 4 * limits::kNesting) {
    return statement;
  }
  if (word == "{") {
    const size_t close = closing(index);
    while (statement.end < close) addInner(statement.end, false);
    statement.end = close + 1;
  } else if (word == "do" && !isWgsl_) {
    addInner(index + 1, true);
    statement.end = find(";", statement.end) + 1;
  } else if (word == "if" || word == "for" || word == "while" || word == "switch" ||
             (isWgsl_ && (word == "loop" || word == "continuing"))) {
    addInner(isWgsl_ ? find("{", index) : skipGroup(index + 1), true);
    if (word == "if" && (*this)[statement.end].text == "else") addInner(statement.end + 1, true);
  } else if (word == "case" || word == "default") {
    if (isWgsl_) addInner(find("{", index), true);
    if (!isWgsl_) statement.end = find(":", index) + 1;
  } else {
    // A macro may stand for a statement, with no semicolon after it.
    while (index < size() && tokens_[index].text != ";" && tokens_[index].text != "}") {
      index = skipGroup(index);
    }
    statement.end = std::max((*this)[index].text == ";" ? index + 1 : index, statement.end);
  }
  return statement;
}

}  // namespace matiz::variant::rewrite
