#include "wgsl/read/lexer.hpp"

#include <algorithm>
#include <bit>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>

#include "base/ascii.hpp"
#include "base/limits.hpp"
#include "base/spaces.hpp"
#include "base/utf8.hpp"
#include "wgsl/spelling.hpp"

namespace matiz::wgsl::reading {
namespace {

using ir::Op;

TokenKind kindOfWord(std::string_view word) {
  using enum TokenKind;
  // clang-format off
  static const std::unordered_map<std::string_view, TokenKind> kKeywords = {
      {"_", Underscore}, {"alias", Alias}, {"break", Break}, {"case", Case}, {"const", Const},
      {"const_assert", ConstAssert}, {"continue", Continue}, {"continuing", Continuing},
      {"default", Default}, {"diagnostic", Diagnostic}, {"discard", Discard}, {"else", Else},
      {"enable", Enable}, {"false", False}, {"fn", Fn}, {"for", For}, {"if", If}, {"let", Let},
      {"loop", Loop}, {"override", Override}, {"requires", Requires}, {"return", Return},
      {"struct", Struct}, {"switch", Switch}, {"true", True}, {"var", Var}, {"while", While}};
  // clang-format on
  if (const auto found = kKeywords.find(word); found != kKeywords.end()) return found->second;
  return word.starts_with("__") || isReserved(std::string(word)) ? Reserved : Identifier;
}

constexpr bool isWordCharacter(char c) {
  return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || isDigit(c) || c == '_';
}
constexpr bool isAscii(char c) {
  return static_cast<unsigned char>(c) < 0x80;
}
constexpr bool breaksLine(char32_t c) {
  return (c >= '\n' && c <= '\r') || c == 0x85 || c == 0x2028 || c == 0x2029;
}

/// Past ASCII, all is taken for a letter but Unicode's blocks of spaces, punctuation and symbols.
bool isForeignLetter(char32_t c) {
  constexpr std::pair<char32_t, char32_t> kOthers[] = {
      {0x00, 0xA9},          {0xAB, 0xB4},     {0xB6, 0xB6},     {0xB8, 0xB9},
      {0xBB, 0xBF},          {0xD7, 0xD7},     {0xF7, 0xF7},     {0x2000, 0x203E},
      {0x2041, 0x2070},      {0x20A0, 0x20CF}, {0x2190, 0x2BFF}, {0x3000, 0x3004},
      {0xD800, 0xF8FF},      {0xFEFF, 0xFF0F}, {0xFFF0, 0xFFFF}, {0x1F000, 0x1FAFF},
      {0x110000, UINT32_MAX}};
  return std::ranges::none_of(kOthers, [&](auto run) { return c >= run.first && c <= run.second; });
}

class Lexer {
 public:
  Lexer(const SourceMap& sources, Range file, std::pmr::memory_resource& memory)
      : sources_(sources),
        text_(sources.text(file)),
        base_(file.begin),
        memory_(&memory),
        names_(&memory) {
    tokens_.reserve(std::min(text_.size() / 3, limits::kTokens) + 1);
  }

  std::vector<Token> run() {
    while (at_ < text_.size()) {
      const char c = text_[at_];
      if (c == ' ' || (c >= '\t' && c <= '\r')) {
        ++at_;
      } else if (isDigit(c) || (c == '.' && isDigit(peek(1)))) {
        number();
      } else if (isWordCharacter(c)) {
        word();
      } else if (!isAscii(c)) {
        foreign();
      } else if (c == '/' && (peek(1) == '/' || peek(1) == '*')) {
        peek(1) == '/' ? lineComment() : blockComment();
      } else {
        punctuation(c);
      }
    }
    add(TokenKind::End, 0);
    return std::move(tokens_);
  }

 private:
  /// A `<` after a word, which starts a template list if a `>` comes before its expression ends.
  struct Candidate {
    size_t token;
    uint32_t depth;
  };
  struct Character {
    char32_t code;
    size_t bytes;
  };

  char peek(size_t ahead) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }

  /// Bytes that are not UTF-8 give the replacement character.
  Character decode(size_t ahead) const {
    const auto lead = static_cast<unsigned char>(peek(ahead));
    const auto bytes = static_cast<size_t>(std::countl_one(lead));
    if (bytes == 0) return {lead, 1};
    if (bytes == 1 || bytes > 4) return {0xFFFD, 1};
    char32_t code = lead & (0x7FU >> bytes);
    for (size_t i = 1; i < bytes; ++i) {
      if (startsCharacter(peek(ahead + i))) return {0xFFFD, 1};
      code = code << 6 | (peek(ahead + i) & 0x3F);
    }
    return {code, bytes};
  }

  Range next(size_t length) const {
    const auto begin = static_cast<uint32_t>(base_ + at_);
    return {begin, static_cast<uint32_t>(begin + length)};
  }

  Error error(std::string message) const {
    return sources_.error(Span::of(next(1)), std::move(message));
  }

  void add(TokenKind kind, size_t length, Op op = Op::Constant, Name* name = nullptr) {
    if (tokens_.size() == limits::kTokens && kind != TokenKind::End) {
      throw error(fmt::format("the shader has more than {} tokens", limits::kTokens));
    }
    tokens_.push_back({kind, op, next(length), name});
    at_ += length;
  }

  void word() {
    size_t length = 0;
    for (;;) {
      while (isWordCharacter(peek(length))) ++length;
      if (isAscii(peek(length))) break;
      const Character next = decode(length);
      if (!isForeignLetter(next.code)) break;
      length += next.bytes;
    }
    const std::string_view text = text_.substr(at_, length);
    Name*& name = names_[text];
    if (name == nullptr) name = memory_.new_object<Name>(Name{text, kindOfWord(text)});
    add(name->kind, length, Op::Constant, name);
  }

  void foreign() {
    const auto [code, bytes] = decode(0);
    if (isForeignLetter(code)) return word();
    const bool isPasted = pastedSpaceLength(text_.substr(at_)) != 0;
    if (!breaksLine(code) && code != 0x200E && code != 0x200F && !isPasted) {
      throw error(fmt::format("the character U+{:04X} has no place in WGSL", uint32_t{code}));
    }
    at_ += bytes;
  }

  /// Takes all that looks like a number, so that a wrong one is reported whole.
  void number() {
    const char exponent = (peek(1) | 0x20) == 'x' ? 'p' : 'e';
    size_t length = 1;
    for (;; ++length) {
      const char c = peek(length);
      const bool isSign = (c == '+' || c == '-') && (peek(length - 1) | 0x20) == exponent;
      if (!isWordCharacter(c) && c != '.' && !isSign) break;
    }
    add(TokenKind::Number, length);
  }

  void lineComment() {
    while (at_ < text_.size()) {
      const Character next = decode(0);
      if (breaksLine(next.code)) return;
      at_ += next.bytes;
    }
  }

  void blockComment() {
    size_t length = 2;
    for (size_t open = 1; open != 0;) {
      if (at_ + length >= text_.size()) throw error("this comment has no '*/'; comments nest");
      const bool opens = peek(length) == '/' && peek(length + 1) == '*';
      const bool closes = peek(length) == '*' && peek(length + 1) == '/';
      open += opens ? 1 : 0;
      open -= closes ? 1 : 0;
      length += opens || closes ? 2 : 1;
    }
    at_ += length;
  }

  void punctuation(char c) {
    using enum TokenKind;
    switch (c) {
      case '(':
      case '[': ++depth_; return add(c == '(' ? LeftParenthesis : LeftBracket, 1);
      case ')':
      case ']':
        dropCandidates();
        depth_ -= depth_ != 0 ? 1 : 0;
        return add(c == ')' ? RightParenthesis : RightBracket, 1);
      case '{': return endExpression(LeftBrace, 1);
      case ';': return endExpression(Semicolon, 1);
      case ':': return endExpression(Colon, 1);
      case '}': return add(RightBrace, 1);
      case '@': return add(At, 1);
      case ',': return add(Comma, 1);
      case '.': return add(Dot, 1);
      case '~': return add(Operator, 1, Op::Complement);
      case '=': return peek(1) == '=' ? add(Operator, 2, Op::Equal) : endExpression(Assign, 1);
      case '!': return peek(1) == '=' ? add(Operator, 2, Op::NotEqual) : add(Operator, 1, Op::Not);
      case '-': return peek(1) == '>' ? add(Arrow, 2) : arithmetic(Op::Subtract, 1);
      case '+': return arithmetic(Op::Add, 1);
      case '*': return arithmetic(Op::Multiply, 1);
      case '/': return arithmetic(Op::Divide, 1);
      case '%': return arithmetic(Op::Remainder, 1);
      case '^': return arithmetic(Op::Xor, 1);
      case '&': return logic(Op::And);
      case '|': return logic(Op::Or);
      case '<': return less();
      case '>': return greater();
      case '#': throw error("WGSL has no preprocessor; give the text that the browser is given");
      case '?': throw error("WGSL has no '?:'; use select(if_false, if_true, condition)");
      default: break;
    }
    throw error(c > ' ' && c <= '~'
                    ? fmt::format("the character '{}' has no place in WGSL", c)
                    : fmt::format("the character U+{:04X} has no place in WGSL", +c));
  }

  void arithmetic(Op op, size_t length) {
    peek(length) == '=' ? endExpression(TokenKind::CompoundAssign, length + 1, op)
                        : add(TokenKind::Operator, length, op);
  }

  void logic(Op op) {
    if (peek(1) != peek(0)) return arithmetic(op, 1);
    dropCandidates();
    add(TokenKind::LogicalOperator, 2, op);
  }

  void less() {
    if (peek(1) == '<') return arithmetic(Op::ShiftLeft, 2);
    if (peek(1) == '=') return add(TokenKind::Operator, 2, Op::LessEqual);
    const TokenKind before = tokens_.empty() ? TokenKind::End : tokens_.back().kind;
    if (before == TokenKind::Identifier || before == TokenKind::Var) {
      candidates_.push_back({tokens_.size(), depth_});
    }
    add(TokenKind::Operator, 1, Op::Less);
  }

  void greater() {
    if (!candidates_.empty() && candidates_.back().depth == depth_) {
      tokens_[candidates_.back().token].kind = TokenKind::TemplateStart;
      candidates_.pop_back();
      return add(TokenKind::TemplateEnd, 1);
    }
    if (peek(1) == '>') return arithmetic(Op::ShiftRight, 2);
    if (peek(1) == '=') return add(TokenKind::Operator, 2, Op::GreaterEqual);
    add(TokenKind::Operator, 1, Op::Greater);
  }

  void dropCandidates() {
    while (!candidates_.empty() && candidates_.back().depth >= depth_) candidates_.pop_back();
  }

  void endExpression(TokenKind kind, size_t length, Op op = Op::Constant) {
    candidates_.clear();
    depth_ = 0;
    add(kind, length, op);
  }

  const SourceMap& sources_;
  std::string_view text_;
  uint32_t base_;
  size_t at_ = 0;
  std::pmr::polymorphic_allocator<> memory_;
  std::pmr::unordered_map<std::string_view, Name*> names_;
  std::vector<Token> tokens_;
  std::vector<Candidate> candidates_;
  uint32_t depth_ = 0;  ///< Of parentheses and brackets.
};

}  // namespace

std::vector<Token> tokenize(const SourceMap& sources, Range file,
                            std::pmr::memory_resource& memory) {
  return Lexer(sources, file, memory).run();
}

}  // namespace matiz::wgsl::reading
