#include "glsl/macro_expander.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/limits.hpp"
#include "base/quantities.hpp"
#include "glsl/lexer.hpp"

namespace matiz::glsl {
namespace {

/// A longer name or number counts as several tokens each time that a macro repeats it.
constexpr size_t kLongToken = 32;

/// An argument next to `##` is used as written.
bool isPasted(const Macro& macro, size_t piece) {
  const auto isPaste = [&](size_t i) { return macro.body[i].token.kind == TokenKind::HashHash; };
  return (piece > 0 && isPaste(piece - 1)) || (piece + 1 < macro.body.size() && isPaste(piece + 1));
}

}  // namespace

Token MacroExpander::next() {
  while (true) {
    Token token = nextUnexpanded();
    Macro* macro = macroFor(token);
    if (macro == nullptr) return token;
    if (macro->kind == Macro::Kind::Line || macro->kind == Macro::Kind::File) {
      return numberFor(*macro, token);
    }
    if (!expand(*macro, token)) return token;
  }
}

std::vector<Token> MacroExpander::expandLine(std::span<const Token> line) {
  push(nullptr).tokens.assign(line.begin(), line.end() - 1);
  std::vector<Token> expanded;
  bool awaitsName = false;
  while (true) {
    const Token token = awaitsName ? nextUnexpanded() : next();
    if (token.kind == TokenKind::End) break;
    awaitsName = awaitsName ? token.kind == TokenKind::LeftParen : token.text == "defined";
    expanded.push_back(token);
  }
  --contextDepth_;
  expanded.push_back(line.back());
  return expanded;
}

void MacroExpander::spend(size_t tokens, const Span& span) {
  spent_ += tokens;
  if (spent_ > limits::kExpandedTokens) {
    throw sources_.error(span, fmt::format("macros and includes expand to more than {} tokens",
                                           limits::kExpandedTokens));
  }
}

Token MacroExpander::nextUnexpanded() {
  for (; contextDepth_ > 0; --contextDepth_) {
    Context& context = contexts_[contextDepth_ - 1];
    if (context.position < context.tokens.size()) {
      const Token& token = context.tokens[context.position++];
      if (token.text.size() > kLongToken) spend(token.text.size() / kLongToken, token.span);
      return token;
    }
    if (context.macro == nullptr) return {};
    context.macro->isExpanding = false;
  }
  if (lookahead_) return *std::exchange(lookahead_, std::nullopt);
  return input_.nextToken();
}

/// The macro that `token` calls. The name of one that is being expanded is marked for good.
Macro* MacroExpander::macroFor(Token& token) {
  if (token.kind != TokenKind::Word || token.neverExpands) return nullptr;
  Macro* macro = macros_.find(token.text);
  token.neverExpands = macro != nullptr && macro->isExpanding;
  return token.neverExpands ? nullptr : macro;
}

/// Gives false for the name of a function-like macro with no arguments after it.
bool MacroExpander::expand(Macro& macro, const Token& name) {
  if (macro.kind == Macro::Kind::Object) {
    macro.wasExpanded = true;
    substitute(macro, name.span.expansion, {});
    return true;
  }
  if (!acceptLeftParen()) return false;
  if (callDepth_ == limits::kNesting) {
    throw sources_.error(name.span,
                         fmt::format("macro calls are nested more than {} deep", limits::kNesting));
  }
  if (callDepth_ == calls_.size()) calls_.emplace_back();
  Arguments& arguments = calls_[callDepth_++];
  const Token close = collectArguments(macro, name, arguments);
  expandArguments(macro, arguments);
  substitute(macro, join(name.span, close.span).expansion, arguments);
  --callDepth_;
  return true;
}

Token MacroExpander::numberFor(const Macro& macro, const Token& name) {
  Token token = name;
  token.kind = TokenKind::Number;
  token.text = madeText_.emplace_back(
      std::to_string(macro.kind == Macro::Kind::Line ? input_.lineNumber() : input_.fileNumber()));
  return token;
}

bool MacroExpander::acceptLeftParen() {
  const Token token = nextUnexpanded();
  if (token.kind == TokenKind::LeftParen) return true;
  if (contextDepth_ == 0) {
    lookahead_ = token;
  } else if (token.kind != TokenKind::End) {
    --contexts_[contextDepth_ - 1].position;
  }
  return false;
}

/// Returns the closing parenthesis.
Token MacroExpander::collectArguments(const Macro& macro, const Token& name, Arguments& arguments) {
  arguments.tokens.clear();
  arguments.written.assign(1, {});
  size_t depth = 0;
  Token token = nextUnexpanded();
  for (; token.kind != TokenKind::RightParen || depth > 0; token = nextUnexpanded()) {
    if (token.kind == TokenKind::End) {
      throw sources_.error(name.span,
                           fmt::format("this call of macro '{}' has no closing ')'", macro.name));
    }
    spend(1, name.span);
    if (token.kind == TokenKind::Comma && depth == 0) {
      arguments.written.push_back({arguments.tokens.size(), arguments.tokens.size()});
      continue;
    }
    if (token.kind == TokenKind::LeftParen) ++depth;
    if (token.kind == TokenKind::RightParen) --depth;
    // A call may span lines, so __LINE__ cannot wait for its end.
    const Macro* inner = macroFor(token);
    if (inner != nullptr && inner->kind == Macro::Kind::Line) token = numberFor(*inner, token);
    arguments.tokens.push_back(token);
    ++arguments.written.back().end;
  }

  const size_t wanted = macro.parameters.size();
  const bool isEmpty = arguments.written.size() == 1 && arguments.tokens.empty();
  if (arguments.written.size() != wanted && !(wanted == 0 && isEmpty)) {
    throw sources_.error(
        name.span,
        fmt::format("macro '{}' takes {}, not {}", macro.name, counted(wanted, "argument"),
                    isEmpty ? 0 : arguments.written.size()),
        {{"defined here", sources_.locate(macro.span.spelling)}});
  }
  return token;
}

void MacroExpander::expandArguments(const Macro& macro, Arguments& arguments) {
  arguments.expanded.assign(arguments.written.size(), std::nullopt);
  for (size_t i = 0; i < macro.body.size(); ++i) {
    const uint32_t parameter = macro.body[i].parameter;
    if (parameter == Macro::Piece::kNoParameter) continue;
    if (arguments.expanded[parameter] || isPasted(macro, i)) continue;

    const std::span<const Token> written = arguments[arguments.written[parameter]];
    push(nullptr).tokens.assign(written.begin(), written.end());
    const size_t begin = arguments.tokens.size();
    for (Token token = next(); token.kind != TokenKind::End; token = next()) {
      arguments.tokens.push_back(token);
    }
    --contextDepth_;
    arguments.expanded[parameter] = {begin, arguments.tokens.size()};
  }
}

/// Tokens of the body are seen at `use`. Those of an argument keep the place where they are.
void MacroExpander::substitute(Macro& macro, Range use, const Arguments& arguments) {
  spend(macro.body.size(), Span::of(use));
  std::vector<Token>& result = push(&macro).tokens;
  macro.isExpanding = true;

  // Where the current chain of pastes began, since any of its operands may be empty.
  size_t chainBegin = 0;
  for (size_t i = 0; i < macro.body.size(); ++i) {
    const bool pastes = macro.body[i].token.kind == TokenKind::HashHash;
    const Macro::Piece& piece = macro.body[pastes ? ++i : i];
    if (!pastes) chainBegin = result.size();

    Token own = piece.token;
    own.span = {use, own.span.spelling ? own.span.spelling : use};
    std::span<const Token> tokens(&own, 1);
    if (piece.parameter != Macro::Piece::kNoParameter) {
      tokens = arguments[isPasted(macro, i) ? arguments.written[piece.parameter]
                                            : *arguments.expanded[piece.parameter]];
      spend(tokens.size(), Span::of(use));
    }
    if (pastes && !tokens.empty() && result.size() > chainBegin) {
      result.back() = paste(result.back(), tokens.front(), own.span);
      tokens = tokens.subspan(1);
    }
    result.insert(result.end(), tokens.begin(), tokens.end());
  }
}

Token MacroExpander::paste(const Token& left, const Token& right, const Span& span) {
  spend(left.text.size() + right.text.size(), span);
  const std::string& text = madeText_.emplace_back(left.text).append(right.text);
  const std::optional<TokenKind> kind = Lexer::kindOf(text);
  if (!kind) {
    throw sources_.error(
        span, fmt::format("'##' cannot join '{}' and '{}' into one token", left.text, right.text));
  }
  return {.kind = *kind, .followsSpace = left.followsSpace, .text = text, .span = span};
}

MacroExpander::Context& MacroExpander::push(Macro* macro) {
  if (contextDepth_ == contexts_.size()) contexts_.emplace_back();
  Context& context = contexts_[contextDepth_++];
  context.tokens.clear();
  context.position = 0;
  context.macro = macro;
  return context;
}

}  // namespace matiz::glsl
