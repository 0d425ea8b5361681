#include "glsl/cursor.hpp"

#include <unordered_set>

#include <fmt/core.h>

#include "glsl/unsupported.hpp"

namespace matiz::glsl {
namespace {

Keyword classify(const Token& token, const Features& features) {
  // Most tokens, and many names, are one character; no keyword is.
  if (token.text.size() < 2 || token.kind != TokenKind::Word) return Keyword::None;
  const KeywordInfo* info = findKeyword(token.text);
  if (info == nullptr) return Keyword::None;
  if (!features.es100) return info->es300;
  if (!features.es300) return info->es100;
  // With both versions, a word is reserved only if both reserve it.
  if (info->es300 == Keyword::Reserved) return info->es100;
  return info->es300;
}

}  // namespace

Cursor::Cursor(const SourceMap& sources, std::span<const Token> tokens, const Features& features)
    : sources_(sources), tokens_(tokens) {
  keywords_.reserve(tokens.size());
  for (const Token& token : tokens) keywords_.push_back(classify(token, features));
  if (features.es100 && features.es300) freeWordsUsedAsNames();
  if (features.es310) findLaterKeywords();
}

/// Words such as `sample`, `buffer` and `texture2D` are keywords in some versions and names in
/// others. What follows one tells which it is here.
void Cursor::findLaterKeywords() {
  for (size_t i = 0; i + 1 < tokens_.size(); ++i) {
    const std::string_view word = tokens_[i].text;
    if (tokens_[i].kind != TokenKind::Word) continue;
    const TokenKind after = tokens_[i + 1].kind;
    const KeywordInfo* info = findKeyword(word);
    if (info != nullptr && info->later != Keyword::None) {
      const bool isKeyword =
          after == TokenKind::Word || info->later == Keyword::Sampler ||
          (after == TokenKind::Semicolon && i > 0 && tokens_[i - 1].kind == TokenKind::RightParen);
      keywords_[i] = isKeyword ? info->later : Keyword::None;
    } else if ((after == TokenKind::Word || keywords_[i] == Keyword::Reserved) &&
               !whyUnsupported(word, WordRole::Keyword).empty()) {
      keywords_[i] = Keyword::Unsupported;
    }
  }
}

/// An ES 100 shader may call something `smooth` or `uint`. Such a word is a name all through.
void Cursor::freeWordsUsedAsNames() {
  std::unordered_set<std::string_view> names;
  for (size_t i = 1; i + 1 < tokens_.size(); ++i) {
    if (keywords_[i] == Keyword::None) continue;
    const TokenKind after = tokens_[i + 1].kind;
    const bool isUsedAsName = isTypeKeyword(keywords_[i - 1]) || after == TokenKind::Equal ||
                              after == TokenKind::Semicolon || after == TokenKind::Dot;
    if (isUsedAsName && findKeyword(tokens_[i].text)->es100 == Keyword::None) {
      names.insert(tokens_[i].text);
    }
  }
  if (names.empty()) return;
  for (size_t i = 0; i < tokens_.size(); ++i) {
    if (names.contains(tokens_[i].text)) keywords_[i] = Keyword::None;
  }
}

const Token& Cursor::expect(TokenKind kind, std::string_view what) {
  if (at(kind)) return next();
  if (kind == TokenKind::Semicolon && position_ > 0 && peek().startsLine) {
    // The line to mend is the one that lacks it.
    const Token& last = tokens_[position_ - 1];
    const Range end{last.span.expansion.end, last.span.expansion.end};
    throw sources_.error(Span::of(end), fmt::format("expected {} after '{}'", what, last.text));
  }
  throw unexpected(what);
}

const Token& Cursor::expectName(std::string_view what) {
  if (atName()) return next();
  if (at(TokenKind::Word) && !at(Keyword::Reserved) && !at(Keyword::Unsupported)) {
    throw sources_.error(peek().span,
                         fmt::format("expected {}, but '{}' is a keyword", what, peek().text));
  }
  throw unexpected(what);
}

Error Cursor::unexpected(std::string_view what) const {
  const Token& token = peek();
  if (at(TokenKind::End)) {
    return sources_.error(token.span, fmt::format("expected {}, but the file ends", what));
  }
  if (at(Keyword::Unsupported)) {
    return sources_.error(token.span, whyUnsupported(token.text, WordRole::Keyword));
  }
  if (at(Keyword::Reserved)) {
    return sources_.error(
        token.span, fmt::format("'{}' is a reserved word in this version of GLSL", token.text));
  }
  return sources_.error(token.span, fmt::format("expected {}, but found '{}'", what, token.text));
}

}  // namespace matiz::glsl
