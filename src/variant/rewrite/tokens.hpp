#pragma once

// Just enough of GLSL's and WGSL's common grammar to find where things start and end in a file as
// it is written, before any macro is expanded. It accepts any text.

#include <cstddef>
#include <initializer_list>
#include <string_view>
#include <vector>

namespace matiz::variant::rewrite {

/// A word or number, one mark of punctuation, or a whole preprocessor directive.
struct Token {
  std::string_view text;
  size_t begin = 0;

  size_t end() const { return begin + text.size(); }
  bool isDirective() const { return text.starts_with('#'); }
  /// What it brings in may use any name.
  bool isInclude() const { return isDirective() && text.find("include") != text.npos; }
};

/// A statement or a declaration, as tokens [first, end).
struct Statement {
  size_t first = 0;
  size_t end = 0;
  /// The statements of its braces, or its arms or body.
  std::vector<Statement> inner;
  /// It stands alone after an `if` or the like, which needs something in its place.
  bool isBody = false;
};

class Tokens {
 public:
  /// `text` must outlive it. WGSL's comments nest.
  Tokens(std::string_view text, bool isWgsl);

  size_t size() const { return tokens_.size(); }
  /// Past the end, an empty token at the end of the text.
  Token operator[](size_t index) const;
  auto begin() const { return tokens_.begin(); }
  auto end() const { return tokens_.end(); }

  /// The first token that starts at or after a byte.
  size_t at(size_t offset) const;
  /// The first with this text from `index` on, outside any brackets that open on the way.
  size_t find(std::string_view text, size_t index) const;
  /// The token that closes the bracket at `index`.
  size_t closing(size_t index) const;
  /// The token after the one at `index`, or after all that it opens.
  size_t skipGroup(size_t index) const;
  bool hasDirective(const Statement& statement) const;
  /// Whether these words stand anywhere, one after another.
  bool has(std::initializer_list<std::string_view> words) const;
  std::string_view text(size_t first, size_t end) const;

  /// What stands outside all braces: directives, declarations and functions.
  std::vector<Statement> declarations() const;
  /// What one of the declarations declares; of several variables, the first.
  std::string_view nameOf(const Statement& declaration) const;
  /// For a function, the token that opens its parameters.
  size_t parametersOf(const Statement& declaration) const;

  size_t lineStart(size_t offset) const;
  /// The white space that starts the line of a byte.
  std::string_view indentAt(size_t offset) const;
  /// Where something can go that `declaration` must see: above it and its comment.
  size_t above(const Statement& declaration) const;

 private:
  size_t nameIndex(const Statement& declaration) const;
  Statement statementAt(size_t index, size_t depth) const;

  std::string_view text_;
  bool isWgsl_;
  std::vector<Token> tokens_;
};

bool isWordCharacter(char c);

}  // namespace matiz::variant::rewrite
