#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"
#include "glsl/token.hpp"

namespace matiz::glsl {

/// Splits one file into preprocessing tokens. Comments and line continuations end here. A character
/// that GLSL does not have is an Invalid token, since it may stand in text that `#if` leaves out.
class Lexer {
 public:
  /// The text of a token that a line continuation splits is kept in `madeText`.
  Lexer(const SourceMap& sources, Range file, std::deque<std::string>& madeText);

  Token next();
  /// Appends tokens up to the first that `isWanted` refuses, which stays unread. It must refuse
  /// End.
  template <class Predicate>
  void appendWhile(std::vector<Token>& tokens, const Predicate& isWanted) {
    while (true) {
      const size_t position = position_;
      const bool atLineStart = atLineStart_;
      read(tokens.emplace_back());
      if (isWanted(tokens.back())) continue;
      tokens.pop_back();
      position_ = position;
      atLineStart_ = atLineStart;
      return;
    }
  }
  /// Gives End at the end of the line, and stays there.
  Token nextOnLine();
  /// Reads the `"name"` or `<name>` of an `#include`, marks and all.
  std::optional<std::string_view> headerName();

  /// Moves past the next `word` outside comments, if there is one.
  bool skipPast(std::string_view word);

  /// The line of the last token read.
  uint32_t line();
  void setLine(uint32_t line);

  /// The kind of token that `text` spells, if it spells exactly one.
  static std::optional<TokenKind> kindOf(const std::string& text);

 private:
  explicit Lexer(std::string_view text) : text_(text) {}

  char at(size_t position) const { return position < text_.size() ? text_[position] : '\0'; }
  size_t newlineLength(size_t position) const;
  size_t afterContinuations(size_t position) const;
  template <class Predicate>
  bool acceptIf(Predicate matches);
  template <class Predicate>
  void acceptWhile(Predicate matches);
  bool accept(char wanted);

  bool skipSpace();
  bool skipComment();
  bool skipUnicodeSpace();
  void read(Token& token);
  void scan(Token& token);
  TokenKind scanKind();
  TokenKind scanNumber(char first);
  TokenKind scanOperator(char first);
  Span spanOf(size_t begin, size_t end) const;

  std::string_view text_;
  const SourceMap* sources_ = nullptr;
  std::deque<std::string>* madeText_ = nullptr;
  uint32_t origin_ = 0;
  size_t position_ = 0;
  bool atLineStart_ = true;
  bool tokenIsSplit_ = false;
  /// Few shaders ask for a line number, so lines are counted on demand, up to `counted_`.
  size_t counted_ = 0;
  uint32_t line_ = 1;
};

}  // namespace matiz::glsl
