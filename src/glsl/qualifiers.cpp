#include "glsl/qualifiers.hpp"

#include <algorithm>
#include <bit>

#include "glsl/expressions.hpp"
#include "glsl/literals.hpp"
#include "glsl/unsupported.hpp"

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
  kPrecision,
  kFree,  ///< Any number, anywhere.
};

Rank rankOf(Keyword keyword) {
  switch (keyword) {
    case Keyword::Invariant: return kInvariance;
    case Keyword::Smooth:
    case Keyword::NoPerspective:
    case Keyword::Flat: return kInterpolation;
    case Keyword::Layout: return kLayout;
    case Keyword::Sample:
    case Keyword::Centroid: return kCentroid;
    case Keyword::Precise:
    case Keyword::ReadOnly:
    case Keyword::Memory: return kFree;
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

struct NumberedLayout {
  std::string_view name;
  std::optional<uint32_t> Qualifiers::* field;
  uint32_t most;
};

constexpr NumberedLayout kNumberedLayouts[] = {
    {"binding", &Qualifiers::binding, 999},
    {"set", &Qualifiers::set, 3},
    {"offset", &Qualifiers::offset, 1U << 24},
    {"align", &Qualifiers::align, 1U << 12},
    {"constant_id", &Qualifiers::constantId, UINT32_MAX},
};

/// What a shader promises about `gl_FragDepth`, which changes no result.
constexpr std::string_view kDepthPromises[] = {"depth_any", "depth_greater", "depth_less",
                                               "depth_unchanged"};

int64_t parseLayoutNumber(Context& context, std::string_view what) {
  context.cursor.expect(TokenKind::Equal, "'='");
  if (context.features.es310) return parseConstantInteger(context, what);
  const Operand number = readNumber(context, context.cursor.expect(TokenKind::Number, "a number"));
  return constantInteger(context, number, what);
}

void parseLaterLayout(Context& context, const Token& name, Qualifiers& qualifiers) {
  const auto* row = std::ranges::find(kNumberedLayouts, name.text, &NumberedLayout::name);
  if (row != std::end(kNumberedLayouts)) {
    const int64_t number = parseLayoutNumber(context, "this");
    if (number < 0 || number > row->most) {
      throw context.error(name.span, "'{}' must be from 0 to {}", name.text, row->most);
    }
    qualifiers.*row->field = static_cast<uint32_t>(number);
    if (qualifiers.align && !std::has_single_bit(*qualifiers.align)) {
      throw context.error(name.span, "'align' must be a power of two");
    }
  } else if (name.text == "std430") {
    qualifiers.layout.packing = name.text;
  } else if (name.text == "push_constant") {
    qualifiers.isPushConstant = true;
  } else if (std::ranges::count(kDepthPromises, name.text) == 0) {
    const std::string reason = whyUnsupported(name.text, WordRole::Layout);
    if (!reason.empty()) throw context.module.sources.error(name.span, reason);
    throw context.error(name.span, "the layout qualifier '{}' is not supported", name.text);
  }
}

void parseLayout(Context& context, Qualifiers& qualifiers) {
  Cursor& cursor = context.cursor;
  cursor.expect(TokenKind::LeftParen, "'('");
  do {
    const Token& name = cursor.expect(TokenKind::Word, "a layout qualifier");
    if (name.text == "location") {
      qualifiers.location = static_cast<uint32_t>(parseLayoutNumber(context, "a location"));
    } else if (name.text == "std140" || name.text == "shared" || name.text == "packed") {
      qualifiers.layout.packing = name.text;
    } else if (name.text == "row_major" || name.text == "column_major") {
      qualifiers.layout.isRowMajor = name.text == "row_major";
    } else if (context.features.es310) {
      parseLaterLayout(context, name, qualifiers);
    } else {
      throw context.error(name.span, "GLSL ES 3.00 has no layout qualifier '{}'", name.text);
    }
  } while (cursor.accept(TokenKind::Comma));
  cursor.expect(TokenKind::RightParen, "')'");
}

void checkOrder(const Context& context, const Qualifiers& qualifiers, Keyword keyword,
                const Token& token) {
  if (rankOf(keyword) == kFree || (keyword == Keyword::Layout && context.features.es310)) return;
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
    if (rankOf(keyword) != kPrecision && keyword != Keyword::Precise &&
        std::ranges::count(allowed, keyword) == 0) {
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
