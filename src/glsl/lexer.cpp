#include "glsl/lexer.hpp"

#include <array>

#include "base/ascii.hpp"
#include "base/spaces.hpp"
#include "base/utf8.hpp"

namespace matiz::glsl {
namespace {

constexpr bool isLetter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

constexpr std::array<bool, 256> kContinuesWord = [] {
  std::array<bool, 256> table{};
  for (char c = 0; c <= 'z'; ++c) {
    table[static_cast<unsigned char>(c)] = isLetter(c) || isDigit(c);
  }
  return table;
}();

constexpr bool continuesWord(char c) {
  return kContinuesWord[static_cast<unsigned char>(c)];
}

constexpr bool isNewline(char c) {
  return c == '\n' || c == '\r';
}

[[gnu::noinline]] std::string_view withoutContinuations(std::string_view text,
                                                        std::deque<std::string>& madeText) {
  std::string& joined = madeText.emplace_back(text);
  std::erase_if(joined, [](char c) { return c == '\\' || isNewline(c); });
  return joined;
}

}  // namespace

Lexer::Lexer(const SourceMap& sources, Range file, std::deque<std::string>& madeText)
    : text_(sources.text(file)), sources_(&sources), madeText_(&madeText), origin_(file.begin) {}

Token Lexer::next() {
  Token token;
  read(token);
  return token;
}

Token Lexer::nextOnLine() {
  Token token{.followsSpace = skipSpace()};
  scan(token);
  return token;
}

bool Lexer::skipPast(std::string_view word) {
  for (size_t found = 0; (found = text_.find(word, position_)) != std::string_view::npos;) {
    const std::string_view before = text_.substr(0, found);
    for (size_t slash = 0; (slash = before.find('/', position_)) != std::string_view::npos;) {
      position_ = slash;
      if (!skipComment()) ++position_;
    }
    if (position_ > found) continue;
    position_ = found + word.size();
    if (!continuesWord(at(found - 1)) && !continuesWord(at(position_))) return true;
  }
  return false;
}

std::optional<std::string_view> Lexer::headerName() {
  skipSpace();
  const char open = at(position_);
  if (open != '"' && open != '<') return std::nullopt;
  const size_t close = text_.find_first_of(open == '"' ? "\"\r\n" : ">\r\n", position_ + 1);
  if (close == std::string_view::npos || isNewline(text_[close])) return std::nullopt;
  const std::string_view name = text_.substr(position_, close + 1 - position_);
  position_ = close + 1;
  return name;
}

uint32_t Lexer::line() {
  for (; counted_ < position_; ++counted_) {
    if (newlineLength(counted_) == 1) ++line_;
  }
  return line_;
}

void Lexer::setLine(uint32_t line) {
  counted_ = position_;
  line_ = line;
}

std::optional<TokenKind> Lexer::kindOf(const std::string& text) {
  Lexer lexer(text);
  const TokenKind kind = lexer.scanKind();
  if (lexer.position_ != text.size()) return std::nullopt;
  return kind;
}

size_t Lexer::newlineLength(size_t position) const {
  if (!isNewline(at(position))) return 0;
  return at(position) == '\r' && at(position + 1) == '\n' ? 2 : 1;
}

size_t Lexer::afterContinuations(size_t position) const {
  while (at(position) == '\\' && isNewline(at(position + 1))) {
    position += 1 + newlineLength(position + 1);
  }
  return position;
}

/// Takes the next character if it matches, looking through line continuations.
template <class Predicate>
bool Lexer::acceptIf(Predicate matches) {
  if (at(position_) != '\\') [[likely]] {
    if (!matches(at(position_))) return false;
    ++position_;
    return true;
  }
  const size_t resumed = afterContinuations(position_);
  if (!matches(at(resumed))) return false;
  position_ = resumed + 1;
  tokenIsSplit_ = true;
  return true;
}

template <class Predicate>
void Lexer::acceptWhile(Predicate matches) {
  do {
    size_t end = position_;
    while (end < text_.size() && matches(text_[end])) ++end;
    position_ = end;
  } while (at(position_) == '\\' && acceptIf(matches));
}

bool Lexer::accept(char wanted) {
  return acceptIf([wanted](char c) { return c == wanted; });
}

/// Stops at a token or a newline, and says whether there was any space.
[[gnu::noinline]] bool Lexer::skipSpace() {
  for (bool skipped = false;; skipped = true) {
    if (at(position_) == '\\') position_ = afterContinuations(position_);
    const char c = at(position_);
    if (c == ' ' || c == '\t' || c == '\v' || c == '\f') {
      ++position_;
    } else if (c == '/') {
      if (!skipComment()) return skipped;
    } else if (static_cast<unsigned char>(c) < 0x80 || !skipUnicodeSpace()) {
      return skipped;
    }
  }
}

bool Lexer::skipComment() {
  const size_t begin = position_++;
  if (accept('/')) {
    size_t end = position_;
    while (end < text_.size() && !isNewline(text_[end])) {
      if (text_[end++] == '\\') end += newlineLength(end);
    }
    position_ = end;
    return true;
  }
  if (accept('*')) {
    do {
      position_ = text_.find('*', position_);
      if (position_ == std::string_view::npos) {
        throw sources_->error(spanOf(begin, begin + 2), "this comment has no closing '*/'");
      }
      ++position_;
    } while (!accept('/'));
    return true;
  }
  position_ = begin;
  return false;
}

bool Lexer::skipUnicodeSpace() {
  const size_t length = pastedSpaceLength(text_.substr(position_));
  position_ += length;
  return length != 0;
}

/// Fills in a blank token where it stays, which is quicker than to copy one there.
[[gnu::flatten]] void Lexer::read(Token& token) {
  size_t end = position_;
  for (char c = at(end); c == ' ' || c == '\t' || c == '\n'; c = at(++end)) {
    if (c == '\n') atLineStart_ = true;
  }
  token.followsSpace = end != position_;
  position_ = end;
  // Only rarer kinds of space are left.
  if (const char c = at(end); c <= ' ' || c == '/' || c == '\\' || c > '~') {
    token.followsSpace = skipSpace() || token.followsSpace;
    for (; isNewline(at(position_)); skipSpace()) {
      ++position_;
      atLineStart_ = token.followsSpace = true;
    }
  }
  scan(token);
}

void Lexer::scan(Token& token) {
  const size_t begin = position_;
  token.startsLine = atLineStart_;
  if (begin < text_.size() && !isNewline(text_[begin])) {
    atLineStart_ = false;
    tokenIsSplit_ = false;
    token.kind = scanKind();
    token.text = {text_.data() + begin, position_ - begin};
    if (tokenIsSplit_) token.text = withoutContinuations(token.text, *madeText_);
  }
  token.span = spanOf(begin, position_);
}

TokenKind Lexer::scanKind() {
  const char first = text_[position_++];
  if (isLetter(first)) {
    acceptWhile([](char c) { return continuesWord(c); });
    return TokenKind::Word;
  }
  if (isDigit(first) || (first == '.' && acceptIf(isDigit))) return scanNumber(first);
  return scanOperator(first);
}

/// As in C, but for `0xE+1`, which is a sum.
TokenKind Lexer::scanNumber(char first) {
  const bool isHex = first == '0' && (accept('x') || accept('X'));
  while (acceptIf([](char c) { return continuesWord(c) || c == '.'; })) {
    const char last = text_[position_ - 1];
    if (!isHex && (last == 'e' || last == 'E')) {
      acceptIf([](char c) { return c == '+' || c == '-'; });
    }
  }
  return TokenKind::Number;
}

TokenKind Lexer::scanOperator(char first) {
  using enum TokenKind;
  const auto orWithEqual = [this](TokenKind plain, TokenKind withEqual) {
    return accept('=') ? withEqual : plain;
  };
  switch (first) {
    case '(': return LeftParen;
    case ')': return RightParen;
    case '[': return LeftBracket;
    case ']': return RightBracket;
    case '{': return LeftBrace;
    case '}': return RightBrace;
    case '.': return Dot;
    case ',': return Comma;
    case ':': return Colon;
    case ';': return Semicolon;
    case '?': return Question;
    case '~': return Tilde;
    case '#': return accept('#') ? HashHash : Hash;
    case '*': return orWithEqual(Star, StarEqual);
    case '/': return orWithEqual(Slash, SlashEqual);
    case '%': return orWithEqual(Percent, PercentEqual);
    case '!': return orWithEqual(Bang, BangEqual);
    case '=': return orWithEqual(Equal, EqualEqual);
    case '+': return accept('+') ? PlusPlus : orWithEqual(Plus, PlusEqual);
    case '-': return accept('-') ? MinusMinus : orWithEqual(Minus, MinusEqual);
    case '&': return accept('&') ? AmpAmp : orWithEqual(Amp, AmpEqual);
    case '|': return accept('|') ? PipePipe : orWithEqual(Pipe, PipeEqual);
    case '^': return accept('^') ? CaretCaret : orWithEqual(Caret, CaretEqual);
    case '<':
      return accept('<') ? orWithEqual(ShiftLeft, ShiftLeftEqual) : orWithEqual(Less, LessEqual);
    case '>':
      return accept('>') ? orWithEqual(ShiftRight, ShiftRightEqual)
                         : orWithEqual(Greater, GreaterEqual);
    default:
      while (!startsCharacter(at(position_))) ++position_;
      return Invalid;
  }
}

Span Lexer::spanOf(size_t begin, size_t end) const {
  return Span::of({origin_ + static_cast<uint32_t>(begin), origin_ + static_cast<uint32_t>(end)});
}

}  // namespace matiz::glsl
