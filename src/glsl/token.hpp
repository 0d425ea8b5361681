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

/// Higher binds tighter; 0 for what is no binary operator.
constexpr int precedenceOf(TokenKind kind) {
  using enum TokenKind;
  switch (kind) {
    case PipePipe: return 1;
    case CaretCaret: return 2;
    case AmpAmp: return 3;
    case Pipe: return 4;
    case Caret: return 5;
    case Amp: return 6;
    case EqualEqual:
    case BangEqual: return 7;
    case Less:
    case LessEqual:
    case Greater:
    case GreaterEqual: return 8;
    case ShiftLeft:
    case ShiftRight: return 9;
    case Plus:
    case Minus: return 10;
    case Star:
    case Slash:
    case Percent: return 11;
    default: return 0;
  }
}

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
