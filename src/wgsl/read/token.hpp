#pragma once

#include <cstdint>
#include <string_view>

#include "base/source.hpp"
#include "ir/op.hpp"

namespace matiz::wgsl::reading {

struct Declaration;

enum class TokenKind : uint8_t {
  End,
  Identifier,
  Reserved,
  Number,
  Operator,         ///< Its `op` says which.
  CompoundAssign,   ///< Its `op` says which.
  LogicalOperator,  ///< `&&` or `||`, with the `op` And or Or.
  TemplateStart,
  TemplateEnd,
  LeftParenthesis,
  RightParenthesis,
  LeftBracket,
  RightBracket,
  LeftBrace,
  RightBrace,
  Arrow,
  Assign,
  At,
  Colon,
  Comma,
  Dot,
  Semicolon,
  Underscore,

  Alias,
  Break,
  Case,
  Const,
  ConstAssert,
  Continue,
  Continuing,
  Default,
  Diagnostic,
  Discard,
  Else,
  Enable,
  False,
  Fn,
  For,
  If,
  Let,
  Loop,
  Override,
  Requires,
  Return,
  Struct,
  Switch,
  True,
  Var,
  While,
};

/// A word of one file. Equal words are one Name, so a scope needs no table of its own.
struct Name {
  std::string_view text;
  TokenKind kind = TokenKind::Identifier;
  const Declaration* global = nullptr;
  const Declaration* local = nullptr;  ///< The innermost in scope, while the parser is at work.
};

struct Token {
  TokenKind kind = TokenKind::End;
  ir::Op op = ir::Op::Constant;
  Range range;
  Name* name = nullptr;  ///< Of a word.
};

}  // namespace matiz::wgsl::reading
