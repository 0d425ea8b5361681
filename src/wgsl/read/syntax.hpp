#pragma once

// The syntax tree. Its nodes own nothing: all live in one memory resource, and go with it.

#include <span>
#include <vector>

#include "wgsl/read/token.hpp"

namespace matiz::wgsl::reading {

template <class Node>
using List = std::span<const Node* const>;

/// A type is an expression too: an Identifier, perhaps with template arguments.
struct Expression {
  enum class Kind : uint8_t {
    Number,
    True,
    False,
    Identifier,
    Call,
    Member,
    Index,
    Unary,
    AddressOf,
    Dereference,
    Binary,
    Logical,
  };

  Kind kind;
  ir::Op op = ir::Op::Constant;  ///< Unary, Binary, Logical.
  bool isParenthesized = false;
  uint16_t height = 1;
  Range range;
  Range digits;                        ///< Of a Number, without any parentheses.
  const Name* name = nullptr;          ///< Identifier, Member.
  const Declaration* local = nullptr;  ///< What an Identifier names in its function, if anything.
  const Expression* left = nullptr;    ///< Or the one operand, or the callee.
  const Expression* right = nullptr;
  List<Expression> arguments;  ///< Of a Call, or of an Identifier's template list.

  /// Null for a name that is predeclared or unknown.
  const Declaration* declaration() const { return local != nullptr ? local : name->global; }
};

struct Attribute {
  std::string_view name;
  Range range;
  List<Expression> arguments;
};

struct Statement {
  enum class Kind : uint8_t {
    Block,
    Declaration,
    Assign,  ///< With no `target` where it is `_`.
    CompoundAssign,
    Increment,  ///< With the `op` Add or Subtract.
    Call,
    If,
    Switch,  ///< Its `body` is of Cases.
    Case,
    For,  ///< Or `while`.
    Loop,
    Continuing,  ///< Its `value` is that of `break if`.
    Break,
    Continue,
    Return,
    Discard,
  };

  Kind kind;
  ir::Op op = ir::Op::Constant;
  bool isDefault = false;
  Range range;  ///< Without its blocks.
  const Declaration* declaration = nullptr;
  const Expression* target = nullptr;
  const Expression* value = nullptr;  ///< Or the condition, or the selector.
  const Statement* initializer = nullptr;
  const Statement* next = nullptr;  ///< What follows `body`: else, the update or continuing.
  List<Expression> labels;
  List<Statement> body;
};

struct Declaration {
  enum class Kind : uint8_t {
    Alias,
    Struct,
    Member,
    Function,
    Parameter,
    Const,
    Override,
    Var,
    Let,
    Assertion,
  };

  Kind kind;
  uint32_t index = 0;  ///< Among all the declarations of its file.
  uint32_t scope = 0;  ///< How many scopes are around it.
  Name* name = nullptr;
  Range range;  ///< Of its name.
  List<Attribute> attributes;
  List<Expression> qualifiers;       ///< A Var's address space and access.
  const Expression* type = nullptr;  ///< Or a Function's result.
  const Expression* value = nullptr;
  List<Declaration> parts;  ///< Members or parameters.
  List<Attribute> resultAttributes;
  List<Statement> body;
  List<Expression> mentions;  ///< For a global: the identifiers in it that name no local.
};

struct SyntaxTree {
  bool enablesHalf = false;
  std::vector<const Declaration*> globals;
  uint32_t declarationCount = 0;
};

}  // namespace matiz::wgsl::reading
