#pragma once

#include <cstdint>
#include <string_view>

#include "base/source.hpp"

namespace matiz::glsl {

enum class TokenKind : uint8_t {
  End,
  Word,    ///< An identifier or a keyword: which, depends on the version.
  Number,  ///< As the preprocessor sees one. The parser checks its form.
  LeftParen,
  RightParen,
  LeftBracket,
  RightBracket,
  LeftBrace,
  RightBrace,
  Dot,
  Comma,
  Colon,
  Semicolon,
  Question,
  Plus,
  Minus,
  Star,
  Slash,
  Percent,
  Bang,
  Tilde,
  Amp,
  Pipe,
  Caret,
  AmpAmp,
  PipePipe,
  CaretCaret,
  PlusPlus,
  MinusMinus,
  ShiftLeft,
  ShiftRight,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  EqualEqual,
  BangEqual,
  Equal,
  PlusEqual,
  MinusEqual,
  StarEqual,
  SlashEqual,
  PercentEqual,
  AmpEqual,
  PipeEqual,
  CaretEqual,
  ShiftLeftEqual,
  ShiftRightEqual,
  // The preprocessor lets none of these through.
  Hash,
  HashHash,
  Invalid,
};

struct Token {
  TokenKind kind = TokenKind::End;
  bool startsLine = false;
  bool followsSpace = false;
  /// The name of a macro, met inside that macro's own expansion.
  bool neverExpands = false;
  std::string_view text;
  Span span;
};

}  // namespace matiz::glsl
