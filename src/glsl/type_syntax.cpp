#include "glsl/type_syntax.hpp"

#include <algorithm>
#include <unordered_set>

#include "base/limits.hpp"
#include "base/suggest.hpp"
#include "glsl/expressions.hpp"

namespace matiz::glsl {
namespace {

using ir::Precision;

constexpr uint64_t kMostSamplersPerValue = 256;

/// The name under which the default precision for `type` is kept; empty if it takes none.
std::string precisionKey(const Context& context, TypeId type) {
  const ir::Type& shape = context.module[type];
  if (shape.kind == TypeKind::Array) return precisionKey(context, shape.element);
  if (shape.isHandle() || context.types.facts(type).isSeparateTexture) return context.nameOf(type);
  if (shape.scalar == ScalarKind::Bool) return {};
  return shape.scalar == ScalarKind::Float ? "float" : "int";
}

void setDefaultPrecision(Context& context, std::string_view key, Precision precision) {
  context.scopes.add({.kind = Symbol::Kind::DefaultPrecision, .name = key, .precision = precision});
}

/// The first size is that of the outermost array.
TypeId parseArraySuffix(Context& context, TypeId element) {
  Cursor& cursor = context.cursor;
  if (!cursor.at(TokenKind::LeftBracket)) return element;
  const Nested nested(context);
  const Span open = cursor.next().span;
  std::optional<int64_t> count;
  if (cursor.at(TokenKind::RightBracket)) {
    context.requireEs300(open, "an array with no size");
  } else {
    count = parseConstantInteger(context, "an array size");
  }
  cursor.expect(TokenKind::RightBracket, "']'");
  const Span span = cursor.since(open);
  if (!context.features.es310) {
    const bool hasMore = cursor.at(TokenKind::LeftBracket);
    if (hasMore || context.module[element].kind == TypeKind::Array) {
      throw context.error(hasMore ? cursor.peek().span : open,
                          "GLSL ES has no arrays of arrays before 3.10");
    }
  }
  element = parseArraySuffix(context, element);
  return count ? arrayOf(context, element, *count, span) : context.types.array(element, 0);
}

/// A struct that the other stage has too is the same type.
TypeId shareStruct(Context& context, std::string_view name, std::vector<ir::Member> members) {
  const auto other = context.linkage.structs.find(name);
  if (other != context.linkage.structs.end() && context.function == nullptr) {
    const auto same = [&](const ir::Member& a, const ir::Member& b) {
      return a.name == b.name && a.type == b.type &&
             (a.precision == b.precision || !context.features.isStrict);
    };
    if (std::ranges::equal(context.module[other->second].members, members, same)) {
      return other->second;
    }
  }
  const TypeId type = context.types.addStruct(std::string(name), std::move(members));
  if (context.function == nullptr) context.linkage.structs.emplace(name, type);
  return type;
}

TypeId parseStruct(Context& context) {
  const Nested nested(context);
  Cursor& cursor = context.cursor;
  const Token& keyword = cursor.next();
  const Token* name = cursor.at(TokenKind::LeftBrace) ? nullptr : &cursor.expectName("a name");
  std::vector<ir::Member> members =
      parseMembers(context, [&](const Qualifiers& qualifiers, const Declarator& member) {
        requireSized(context, member);
        allowOnly(context, qualifiers, {}, "a member of a struct");
      });
  const TypeId type =
      shareStruct(context, name != nullptr ? name->text : "Unnamed", std::move(members));
  checkLimits(context, type, keyword.span);
  if (name != nullptr) context.declare({Symbol::Kind::Struct, name->text, name->span, type});
  return type;
}

Error unknownType(const Context& context) {
  const Token& name = context.cursor.peek();
  if (!context.cursor.atName()) return context.cursor.unexpected("a type");
  if (const KeywordInfo* later = findKeyword(name.text);
      later != nullptr && !context.features.es300) {
    return context.error(name.span, "'{}' needs GLSL ES 3.00 ('#version 300 es')", name.text);
  }
  std::vector<std::string_view> names{"void", "bool", "int",  "float", "vec2",     "vec3",
                                      "vec4", "mat2", "mat3", "mat4",  "sampler2D"};
  for (const Symbol* symbol : context.scopes.visible()) {
    if (symbol->kind == Symbol::Kind::Struct) names.push_back(symbol->name);
  }
  return context.error(name.span, "'{}' is not a type{}", name.text, didYouMean(name.text, names));
}

TypeId parseTypeName(Context& context) {
  Cursor& cursor = context.cursor;
  if (!atType(context)) throw unknownType(context);
  switch (cursor.keyword()) {
    case Keyword::Struct: return parseStruct(context);
    case Keyword::Type: return findKeyword(cursor.next().text)->type;
    case Keyword::Sampler:
      return context.module.types.texture(findKeyword(cursor.next().text)->texture);
    case Keyword::SeparateTexture:
      return context.types.separateTexture(
          context.module.types.texture(findKeyword(cursor.next().text)->texture));
    case Keyword::SeparateSampler:
      return context.module.types.sampler(cursor.next().text == "samplerShadow");
    default: return context.scopes.find(cursor.next().text)->type;
  }
}

}  // namespace

bool atType(const Context& context) {
  if (!context.cursor.atName()) return isTypeKeyword(context.cursor.keyword());
  if (!context.scopes.mayHaveStructs()) return false;
  const Symbol* symbol = context.scopes.find(context.cursor.peek().text);
  return symbol != nullptr && symbol->kind == Symbol::Kind::Struct;
}

TypeId parseType(Context& context) {
  const TypeId type = parseTypeName(context);
  if (context.cursor.at(TokenKind::LeftBracket)) {
    context.requireEs300(context.cursor.peek().span, "a size after a type");
  }
  return parseArraySuffix(context, type);
}

Declarator parseDeclarator(Context& context, const Qualifiers& qualifiers, TypeId type) {
  const Token& name = context.cursor.expectName("a name");
  context.checkName(name.text, name.span);
  if (type == ir::kVoid) throw context.error(name.span, "'{}' cannot be void", name.text);
  return {name.text, name.span, parseArraySuffix(context, type),
          resolvePrecision(context, qualifiers, type, name.span)};
}

std::vector<ir::Member> parseMembers(Context& context, const MemberCheck& check) {
  Cursor& cursor = context.cursor;
  cursor.expect(TokenKind::LeftBrace, "'{'");
  std::vector<ir::Member> members;
  std::unordered_set<std::string_view> names;
  do {
    const Qualifiers qualifiers = parseQualifiers(context);
    if (cursor.at(Keyword::Struct) && context.features.isStrict) {
      throw context.error(cursor.peek().span, "define this struct outside the braces");
    }
    const TypeId type = parseType(context);
    do {
      const Declarator member = parseDeclarator(context, qualifiers, type);
      check(qualifiers, member);
      if (!names.insert(member.name).second) {
        throw context.error(member.span, "there is already a member '{}'", member.name);
      }
      members.push_back({std::string(member.name), member.type, member.precision});
    } while (cursor.accept(TokenKind::Comma));
    cursor.expect(TokenKind::Semicolon, "';'");
  } while (!cursor.accept(TokenKind::RightBrace));
  return members;
}

void parseDefaultPrecision(Context& context) {
  const Qualifiers qualifiers = parseQualifiers(context);
  allowOnly(context, qualifiers, {}, "a default precision");
  if (qualifiers.precision == Precision::None) {
    throw context.cursor.unexpected("'lowp', 'mediump' or 'highp'");
  }
  const Token& name = context.cursor.peek();
  if (precisionKey(context, parseTypeName(context)) != name.text) {
    throw context.error(name.span, "only 'float', 'int' and samplers have a default precision");
  }
  context.cursor.expect(TokenKind::Semicolon, "';'");
  setDefaultPrecision(context, name.text, qualifiers.precision);
}

void declareInitialPrecisions(Context& context) {
  if (context.features.highpByDefault) return;
  if (!context.isFragment()) setDefaultPrecision(context, "float", Precision::High);
  setDefaultPrecision(context, "int", context.isFragment() ? Precision::Medium : Precision::High);
  setDefaultPrecision(context, "sampler2D", Precision::Low);
  setDefaultPrecision(context, "samplerCube", Precision::Low);
}

Precision resolvePrecision(const Context& context, const Qualifiers& qualifiers, TypeId type,
                           const Span& span) {
  const std::string key = precisionKey(context, type);
  if (qualifiers.precision != Precision::None) {
    if (key.empty()) throw context.error(span, "'{}' takes no precision", context.nameOf(type));
    if (!context.features.desktop) return qualifiers.precision;
  }
  if (key.empty()) return Precision::None;
  if (context.features.desktop) return Precision::High;
  if (const Symbol* preset = context.scopes.find(key)) return preset->precision;
  if (context.features.isStrict && !context.features.highpByDefault) {
    throw context.error(span, "'{0}' has no precision here; add 'precision highp {0};' above", key);
  }
  return Precision::High;
}

TypeId arrayOf(Context& context, TypeId element, int64_t count, const Span& span) {
  if (element == ir::kVoid) throw context.error(span, "there are no arrays of void");
  if (count <= 0) throw context.error(span, "an array size must be at least 1, not {}", count);
  const TypeId type = context.types.array(element, static_cast<uint32_t>(count));
  checkLimits(context, type, span);
  return type;
}

bool isUnsized(const Context& context, TypeId type) {
  const ir::Type& shape = context.module[type];
  return shape.kind == TypeKind::Array && (shape.count == 0 || isUnsized(context, shape.element));
}

void requireSized(const Context& context, const Declarator& declarator) {
  if (isUnsized(context, declarator.type)) {
    throw context.error(declarator.span, "this array needs a size");
  }
}

void checkLimits(const Context& context, TypeId type, const Span& span) {
  const TypeFacts facts = context.types.facts(type);
  if (facts.scalars > limits::kScalarsPerValue) {
    throw context.error(span, "'{}' is too large: it holds more than {} numbers",
                        context.nameOf(type), limits::kScalarsPerValue);
  }
  if (facts.members > limits::kMembersPerType) {
    throw context.error(span, "this type has more than {} members", limits::kMembersPerType);
  }
  if (facts.resources > kMostSamplersPerValue) {
    throw context.error(span, "'{}' is too large: it needs more than {} bindings",
                        context.nameOf(type), kMostSamplersPerValue);
  }
  if (facts.depth > limits::kNesting) {
    throw context.error(span, "this type is nested more than {} levels deep", limits::kNesting);
  }
}

}  // namespace matiz::glsl
