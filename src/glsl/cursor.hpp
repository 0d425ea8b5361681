#pragma once

#include <algorithm>
#include <span>
#include <string_view>
#include <vector>

#include "glsl/features.hpp"
#include "glsl/keywords.hpp"
#include "glsl/token.hpp"

namespace matiz::glsl {

/// A position in the tokens of one stage, which knows the keywords of that stage's version.
class Cursor {
 public:
  /// `tokens` end with an End, which the cursor never passes.
  Cursor(const SourceMap& sources, std::span<const Token> tokens, const Features& features);

  const Token& peek(size_t ahead = 0) const { return tokens_[clamped(ahead)]; }
  Keyword keyword(size_t ahead = 0) const { return keywords_[clamped(ahead)]; }
  bool at(TokenKind kind, size_t ahead = 0) const { return peek(ahead).kind == kind; }
  bool at(Keyword word) const { return keyword() == word; }
  bool atName(size_t ahead = 0) const {
    return at(TokenKind::Word, ahead) && keyword(ahead) == Keyword::None;
  }

  const Token& next() {
    const Token& token = peek();
    position_ = clamped(1);
    return token;
  }
  template <class Kind>
  bool accept(Kind kind) {
    if (!at(kind)) return false;
    next();
    return true;
  }

  /// `what` completes "expected ...".
  const Token& expect(TokenKind kind, std::string_view what);
  const Token& expectName(std::string_view what);
  Error unexpected(std::string_view what) const;

  /// From `first` to the end of the last token taken.
  Span since(const Span& first) const { return join(first, tokens_[position_ - 1].span); }

 private:
  size_t clamped(size_t ahead) const { return std::min(position_ + ahead, tokens_.size() - 1); }
  void freeWordsUsedAsNames();
  void findLaterKeywords();

  const SourceMap& sources_;
  std::span<const Token> tokens_;
  std::vector<Keyword> keywords_;
  size_t position_ = 0;
};

}  // namespace matiz::glsl
