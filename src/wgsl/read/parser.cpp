// Directives, attributes and declarations.

#include "wgsl/read/parser.hpp"

#include <fmt/core.h>

#include "base/limits.hpp"
#include "wgsl/read/lexer.hpp"

namespace matiz::wgsl::reading {
namespace {

// Engines name all that their device has, so what Matiz lacks is refused only where it is used.
constexpr std::string_view kExtensions[] = {
    "f16",       "clip_distances",        "dual_source_blending",
    "subgroups", "subgroup_size_control", "primitive_index"};
constexpr std::string_view kLanguageFeatures[] = {"readonly_and_readwrite_storage_textures",
                                                  "packed_4x8_integer_dot_product",
                                                  "unrestricted_pointer_parameters",
                                                  "pointer_composite_access",
                                                  "uniform_buffer_standard_layout",
                                                  "texture_and_sampler_let",
                                                  "swizzle_assignment",
                                                  "texture_formats_tier1",
                                                  "subgroup_id",
                                                  "subgroup_uniformity",
                                                  "linear_indexing",
                                                  "immediate_address_space",
                                                  "buffer_view",
                                                  "fragment_depth"};
constexpr std::string_view kSeverities[] = {"error", "warning", "info", "off"};

}  // namespace

Parser::Nested::Nested(Parser& parser) : parser_(parser) {
  if (++parser.nesting_ > limits::kNesting) {
    throw parser.error(parser.peek().range,
                       fmt::format("this is nested more than {} levels deep", limits::kNesting));
  }
}

Parser::Parser(const SourceMap& sources, Range file, std::pmr::memory_resource& memory)
    : sources_(sources), memory_(&memory), tokens_(tokenize(sources, file, memory)) {}

SyntaxTree Parser::parse() {
  while (at(TokenKind::Enable) || at(TokenKind::Requires) || at(TokenKind::Diagnostic)) directive();
  while (!at(TokenKind::End)) {
    if (accept(TokenKind::Semicolon)) continue;
    Declaration* declaration = global();
    Gatherer<Expression> mentions(*this);
    for (const Expression* mention : mentions_) mentions.add(mention);
    mentions_.clear();
    declaration->mentions = mentions.finish();
    if (Name* name = declaration->name) {
      if (name->global != nullptr) throw redeclared(*declaration, *name->global);
      name->global = declaration;
    }
    tree_.globals.push_back(declaration);
  }
  return std::move(tree_);
}

bool Parser::accept(TokenKind kind) {
  if (!at(kind)) return false;
  take();
  return true;
}

const Token& Parser::expect(TokenKind kind, std::string_view what) {
  if (!at(kind)) throw expected(what);
  return take();
}

Error Parser::error(Range range, std::string message) const {
  return sources_.error(Span::of(range), std::move(message));
}

Error Parser::expected(std::string_view what) const {
  const Range range = peek().range;
  if (at(TokenKind::End)) return error(range, fmt::format("expected {}, but the file ends", what));
  const std::string_view found = sources_.text(range);
  if (at(TokenKind::Reserved)) {
    return error(range, fmt::format("'{}' is a reserved word in WGSL", found));
  }
  return error(range, fmt::format("expected {}, not '{}'", what, found));
}

void Parser::directive() {
  const TokenKind kind = take().kind;
  if (kind == TokenKind::Diagnostic) {
    diagnosticControl();
  } else {
    do {
      const Token& word = expect(TokenKind::Identifier, "the name of an extension");
      if (kind == TokenKind::Enable) {
        extension(word);
      } else if (std::ranges::count(kLanguageFeatures, word.name->text) == 0) {
        throw error(word.range,
                    fmt::format("the language feature '{}' is not supported", word.name->text));
      }
    } while (accept(TokenKind::Comma) && !at(TokenKind::Semicolon));
  }
  expect(TokenKind::Semicolon, "';'");
}

void Parser::extension(const Token& name) {
  const std::string_view text = name.name->text;
  if (std::ranges::count(kExtensions, text) == 0)
    throw error(name.range, fmt::format("the extension '{}' is not supported", text));
  if (text == "f16") tree_.enablesHalf = true;
}

/// Matiz reports none of the rules that a filter can name, so it keeps no filter.
void Parser::diagnosticControl() {
  expect(TokenKind::LeftParenthesis, "'('");
  if (!at(TokenKind::Identifier) || std::ranges::count(kSeverities, peek().name->text) == 0) {
    throw expected("error, warning, info or off");
  }
  take();
  expect(TokenKind::Comma, "','");
  expect(TokenKind::Identifier, "the name of a rule");
  if (accept(TokenKind::Dot)) expect(TokenKind::Identifier, "the name of a rule");
  accept(TokenKind::Comma);
  expect(TokenKind::RightParenthesis, "')'");
}

List<Attribute> Parser::attributes() {
  Gatherer<Attribute> list(*this);
  while (at(TokenKind::At)) {
    const Range start = take().range;
    if (peek().name == nullptr) throw expected("the name of an attribute");
    Attribute attribute{.name = take().name->text};
    if (attribute.name == "diagnostic") {
      diagnosticControl();
    } else if (accept(TokenKind::LeftParenthesis)) {
      const bool takesWords = attribute.name == "builtin" || attribute.name == "interpolate";
      attribute.arguments =
          takesWords ? bareWords() : expressionsUpTo(TokenKind::RightParenthesis, "',' or ')'");
    }
    attribute.range = since(start);
    list.add(make(attribute));
  }
  return list.finish();
}

/// Arguments that look like identifiers, but never name a declaration.
List<Expression> Parser::bareWords() {
  Gatherer<Expression> list(*this);
  do {
    const Token& word = expect(TokenKind::Identifier, "a name");
    list.add(node({.kind = Expression::Kind::Identifier, .range = word.range, .name = word.name}));
  } while (accept(TokenKind::Comma) && !at(TokenKind::RightParenthesis));
  expect(TokenKind::RightParenthesis, "')'");
  return list.finish();
}

Declaration* Parser::global() {
  using enum TokenKind;
  const List<Attribute> leading = attributes();
  if (accept(Fn)) return function(leading);
  if (!leading.empty() && !at(Var) && !at(Override)) {
    throw expected("'fn', 'var' or 'override' after an attribute");
  }
  if (accept(Struct)) {
    Declaration* structure = named(Declaration::Kind::Struct);
    expect(LeftBrace, "'{'");
    structure->parts = typedNames(Declaration::Kind::Member, RightBrace, "',' or '}'");
    return structure;
  }
  Declaration* declaration = nullptr;
  if (accept(Alias)) {
    declaration = named(Declaration::Kind::Alias);
    expect(Assign, "'='");
    declaration->type = identifier("a type");
  } else if (at(ConstAssert)) {
    declaration = assertion();
  } else if (at(Var) || at(Const) || at(Override)) {
    declaration = valueDeclaration(leading);
  } else if (at(Let)) {
    throw error(peek().range, "'let' belongs in a function; use 'const' here");
  } else if (at(Enable) || at(Requires) || at(Diagnostic)) {
    throw error(peek().range, "a directive must come before all declarations");
  } else {
    throw expected("a declaration");
  }
  expect(Semicolon, "';'");
  return declaration;
}

Declaration* Parser::named(Declaration::Kind kind, List<Attribute> attributes) {
  const Token& word = expect(TokenKind::Identifier, "a name");
  return make(Declaration{.kind = kind,
                          .index = tree_.declarationCount++,
                          .scope = kind == Declaration::Kind::Parameter ? 1 : scope_,
                          .name = word.name,
                          .range = word.range,
                          .attributes = attributes});
}

Declaration* Parser::valueDeclaration(List<Attribute> attributes) {
  using Kind = Declaration::Kind;
  const TokenKind keyword = take().kind;
  Kind kind = keyword == TokenKind::Var ? Kind::Var : Kind::Override;
  if (keyword == TokenKind::Const) kind = Kind::Const;
  if (keyword == TokenKind::Let) kind = Kind::Let;
  List<Expression> qualifiers;
  if (accept(TokenKind::TemplateStart)) {
    qualifiers = expressionsUpTo(TokenKind::TemplateEnd, "',' or '>'");
  }
  Declaration* declaration = named(kind, attributes);
  declaration->qualifiers = qualifiers;
  if (accept(TokenKind::Colon)) declaration->type = identifier("a type");
  if (accept(TokenKind::Assign)) {
    declaration->value = expression();
  } else if (kind == Kind::Const || kind == Kind::Let) {
    throw expected("'=' and a value");
  } else if (declaration->type == nullptr) {
    throw expected("':' and a type, or '=' and a value");
  }
  return declaration;
}

Declaration* Parser::assertion() {
  const Range range = take().range;
  return make(Declaration{.kind = Declaration::Kind::Assertion,
                          .index = tree_.declarationCount++,
                          .range = range,
                          .value = expression()});
}

List<Declaration> Parser::typedNames(Declaration::Kind kind, TokenKind closer,
                                     std::string_view what) {
  Gatherer<Declaration> list(*this);
  while (!at(closer)) {
    Declaration* declaration = named(kind, attributes());
    expect(TokenKind::Colon, "':' and a type");
    declaration->type = identifier("a type");
    list.add(declaration);
    if (!accept(TokenKind::Comma)) break;
  }
  expect(closer, what);
  return list.finish();
}

Declaration* Parser::function(List<Attribute> leading) {
  Declaration* function = named(Declaration::Kind::Function, leading);
  expect(TokenKind::LeftParenthesis, "'('");
  function->parts =
      typedNames(Declaration::Kind::Parameter, TokenKind::RightParenthesis, "',' or ')'");
  if (accept(TokenKind::Arrow)) {
    function->resultAttributes = attributes();
    function->type = identifier("a type");
  }
  openBlock();
  for (const Declaration* parameter : function->parts) declareLocal(parameter);
  function->body = statements();
  expect(TokenKind::RightBrace, "'}'");
  closeScope();
  return function;
}

Error Parser::redeclared(const Declaration& later, const Declaration& earlier) const {
  return sources_.error(Span::of(later.range),
                        fmt::format("'{}' is already declared in this scope", later.name->text),
                        {{"the other one is here", sources_.locate(earlier.range)}});
}

void Parser::declareLocal(const Declaration* declaration) {
  Name* name = declaration->name;
  if (name->local != nullptr && name->local->scope == scope_) {
    throw redeclared(*declaration, *name->local);
  }
  locals_.push_back({name, name->local});
  name->local = declaration;
}

void Parser::closeScope() {
  for (; !locals_.empty() && locals_.back().name->local->scope == scope_; locals_.pop_back()) {
    locals_.back().name->local = locals_.back().hidden;
  }
  --scope_;
}

}  // namespace matiz::wgsl::reading
