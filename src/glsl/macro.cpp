#include "glsl/macro.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace matiz::glsl {
namespace {

using ParameterIndex = std::unordered_map<std::string_view, uint32_t>;

/// Reads from after the opening parenthesis to after the closing one.
ParameterIndex parseParameters(const SourceMap& sources, const Token*& token, Macro& macro) {
  ParameterIndex index;
  while (token->kind != TokenKind::RightParen) {
    if (!index.empty()) {
      if (token->kind != TokenKind::Comma) {
        throw sources.error(token->span, "expected ',' or ')' after a macro's parameter");
      }
      ++token;
    }
    if (token->kind != TokenKind::Word) {
      throw sources.error(token->span, "expected the name of a macro's parameter");
    }
    if (!index.emplace(token->text, static_cast<uint32_t>(index.size())).second) {
      throw sources.error(token->span, fmt::format("macro '{}' has two parameters named '{}'",
                                                   macro.name, token->text));
    }
    macro.parameters.push_back(token++->text);
  }
  ++token;
  return index;
}

}  // namespace

Macro parseMacro(const SourceMap& sources, std::span<const Token> line) {
  Macro macro{.name = line.front().text, .span = line.front().span};
  const Token* token = &line[1];

  ParameterIndex parameters;
  if (token->kind == TokenKind::LeftParen && !token->followsSpace) {
    macro.kind = Macro::Kind::Function;
    ++token;
    parameters = parseParameters(sources, token, macro);
  }

  macro.body.reserve(&line.back() - token);
  for (; token->kind != TokenKind::End; ++token) {
    if (token->kind == TokenKind::HashHash &&
        (macro.body.empty() || token[1].kind == TokenKind::End ||
         token[1].kind == TokenKind::HashHash)) {
      throw sources.error(token->span, "'##' needs a token on each side");
    }
    const auto parameter = parameters.find(token->text);
    macro.body.push_back(
        {*token, parameter == parameters.end() ? Macro::Piece::kNoParameter : parameter->second});
  }
  if (!macro.body.empty()) macro.body.front().token.followsSpace = false;
  return macro;
}

bool isSameDefinition(const Macro& a, const Macro& b) {
  const auto isSame = [](const Macro::Piece& x, const Macro::Piece& y) {
    return x.token.text == y.token.text && x.token.followsSpace == y.token.followsSpace;
  };
  return a.kind == b.kind && a.parameters == b.parameters &&
         std::ranges::equal(a.body, b.body, isSame);
}

void MacroTable::define(Macro macro) {
  Macro& kept = macros_.emplace_back(std::move(macro));
  filter_[filterRow(kept.name)] |= filterBit(kept.name);
  byName_[kept.name] = &kept;
}

void MacroTable::predefine(std::string_view name, std::string_view number) {
  define({.name = name, .body = {{Token{.kind = TokenKind::Number, .text = number}}}});
}

Macro* MacroTable::lookUp(std::string_view name) const {
  const auto found = byName_.find(name);
  return found == byName_.end() ? nullptr : found->second;
}

}  // namespace matiz::glsl
