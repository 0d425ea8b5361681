#include "glsl/unrolled_loop.hpp"

#include <algorithm>
#include <charconv>
#include <initializer_list>

namespace matiz::glsl {
namespace {

bool skipWords(Lexer& lexer, std::initializer_list<std::string_view> words) {
  return std::ranges::all_of(words, [&](auto word) { return lexer.next().text == word; });
}

/// A number, or one of the counts of lights and planes that three.js pastes in beforehand.
bool readBound(Lexer& lexer, MacroTable& macros, uint32_t& bound) {
  std::string_view text = lexer.next().text;
  if (text.starts_with("NUM_") || text.starts_with("UNION_")) {
    Macro* macro = macros.find(text);
    const bool isCount = text.find("LIGHT") != text.npos || text.ends_with("_CLIPPING_PLANES");
    if (!isCount || macro == nullptr || macro->body.size() != 1) return false;
    macro->wasExpanded = true;
    text = macro->body[0].token.text;
  }
  const char* end = std::to_address(text.end());
  const std::from_chars_result result = std::from_chars(std::to_address(text.begin()), end, bound);
  return result.ec == std::errc() && result.ptr == end;
}

}  // namespace

std::optional<UnrolledLoop> readUnrolledLoop(Lexer& lexer, MacroTable& macros) {
  Lexer ahead = lexer;
  UnrolledLoop loop;
  if (!skipWords(ahead, {"for", "(", "int", "i", "="}) || !readBound(ahead, macros, loop.index) ||
      !skipWords(ahead, {";", "i", "<"}) || !readBound(ahead, macros, loop.end) ||
      !skipWords(ahead, {";", "i", "++", ")"})) {
    return {};
  }
  const Token open = ahead.next();
  if (open.kind != TokenKind::LeftBrace) return {};
  loop.line = ahead.line();

  for (Token token = open; token.kind != TokenKind::End; token = ahead.next()) {
    Lexer after = ahead;
    if (token.kind == TokenKind::RightBrace &&
        skipWords(after, {"#", "pragma", "unroll_loop_end"})) {
      loop.body = {open.span.spelling.end, token.span.spelling.begin};
      lexer = after;
      return loop;
    }
    if (token.text == "unroll_loop_start") break;
  }
  return {};
}

}  // namespace matiz::glsl
