#include "glsl/qualifiers.hpp"

#include <algorithm>

#include "glsl/literals.hpp"

namespace matiz::glsl {
namespace {

/// Qualifiers come in this order, at most one of each rank.
enum Rank : uint8_t {
  kInvariance,
  kInterpolation,
  kLayout,
  kCentroid,
  kConst,
  kStorage,
  kPrecision
};

Rank rankOf(Keyword keyword) {
  switch (keyword) {
    case Keyword::Invariant: return kInvariance;
    case Keyword::Smooth:
    case Keyword::Flat: return kInterpolation;
    case Keyword::Layout: return kLayout;
    case Keyword::Centroid: return kCentroid;
    case Keyword::Const: return kConst;
    case Keyword::Lowp:
    case Keyword::Mediump:
    case Keyword::Highp: return kPrecision;
    default: return kStorage;
  }
}

ir::Precision precisionOf(Keyword keyword) {
  if (keyword == Keyword::Lowp) return ir::Precision::Low;
  return keyword == Keyword::Mediump ? ir::Precision::Medium : ir::Precision::High;
}

uint32_t parseLocation(Context& context) {
  context.cursor.expect(TokenKind::Equal, "'='");
  const Operand number = readNumber(context, context.cursor.expect(TokenKind::Number, "a number"));
  return static_cast<uint32_t>(constantInteger(context, number, "a location"));
}

void parseLayout(Context& context, Qualifiers& qualifiers) {
  Cursor& cursor = context.cursor;
  cursor.expect(TokenKind::LeftParen, "'('");
  do {
    const Token& name = cursor.expect(TokenKind::Word, "a layout qualifier");
    if (name.text == "location") {
      qualifiers.location = parseLocation(context);
    } else if (name.text == "std140" || name.text == "shared" || name.text == "packed") {
      qualifiers.layout.packing = name.text;
    } else if (name.text == "row_major" || name.text == "column_major") {
      qualifiers.layout.isRowMajor = name.text == "row_major";
    } else {
      throw context.error(name.span, "GLSL ES 3.00 has no layout qualifier '{}'", name.text);
    }
  } while (cursor.accept(TokenKind::Comma));
  cursor.expect(TokenKind::RightParen, "')'");
}

void checkOrder(const Context& context, const Qualifiers& qualifiers, Keyword keyword,
                const Token& token) {
  for (const Qualifiers::Written& earlier : qualifiers.written) {
    if (rankOf(earlier.keyword) == rankOf(keyword)) {
      throw context.error(token.span, "'{}' cannot go with '{}'", token.text, earlier.token->text);
    }
    if (context.features.isStrict && rankOf(earlier.keyword) > rankOf(keyword)) {
      throw context.error(token.span, "'{}' must come before '{}'", token.text,
                          earlier.token->text);
    }
  }
}

}  // namespace

bool Qualifiers::has(Keyword keyword) const {
  return std::ranges::count(written, keyword, &Written::keyword) != 0;
}

Qualifiers parseQualifiers(Context& context) {
  Qualifiers qualifiers;
  while (isQualifier(context.cursor.keyword())) {
    const Keyword keyword = context.cursor.keyword();
    const Token& token = context.cursor.next();
    checkOrder(context, qualifiers, keyword, token);
    qualifiers.written.push_back({keyword, &token});
    if (keyword == Keyword::Layout) parseLayout(context, qualifiers);
    if (rankOf(keyword) == kStorage) qualifiers.storage = keyword;
    if (rankOf(keyword) == kPrecision) qualifiers.precision = precisionOf(keyword);
  }
  return qualifiers;
}

void allowOnly(const Context& context, const Qualifiers& qualifiers,
               std::initializer_list<Keyword> allowed, std::string_view subject) {
  for (const auto& [keyword, token] : qualifiers.written) {
    if (rankOf(keyword) != kPrecision && std::ranges::count(allowed, keyword) == 0) {
      throw context.error(token->span, "'{}' is not allowed on {}", token->text, subject);
    }
  }
}

void checkLayout(const Context& context, const Qualifiers& qualifiers, bool isForBlock) {
  const auto layout =
      std::ranges::find(qualifiers.written, Keyword::Layout, &Qualifiers::Written::keyword);
  if (isForBlock && qualifiers.location) {
    throw context.error(layout->token->span, "'location' is only for inputs and outputs");
  }
  if (!isForBlock && (!qualifiers.layout.packing.empty() || qualifiers.layout.isRowMajor)) {
    throw context.error(layout->token->span, "this layout is only for uniform blocks");
  }
}

}  // namespace matiz::glsl
