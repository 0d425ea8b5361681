#pragma once

#include <span>
#include <string>
#include <string_view>

#include "emit/precedence.hpp"
#include "emit/symbols.hpp"

namespace matiz::emit {

/// Appends to a text the expressions that both languages spell alike. A pointer is written as the
/// memory that it refers to.
class ExpressionWriter {
 public:
  virtual ~ExpressionWriter() = default;

  /// A use of `id`: its name, or what it computes if it is inlined.
  virtual void value(ir::ValueId id);
  /// What `id` computes, even if it has a name.
  virtual void definition(ir::ValueId id);
  /// Whether the operator `op` takes a scalar beside a vector.
  virtual bool mixesShapes(ir::Op op) const;

  void operand(ir::ValueId id, Precedence parent, Side side = Side::Left);
  void negated(ir::ValueId condition);
  /// Writes a spread scalar as the scalar, for an operation that has a vector beside it.
  void narrowed(ir::ValueId id, Precedence parent = Precedence::Primary, Side side = Side::Right);

 protected:
  ExpressionWriter(const ir::Module& module, const Inlining& inlining, const Symbols& symbols,
                   std::string& text)
      : module_(module), inlining_(inlining), symbols_(symbols), text_(text) {}

  virtual Precedence precedence(ir::ValueId id) const;
  virtual void literal(ir::ScalarKind kind, ir::Scalar scalar) = 0;
  /// The elements or members of a constant array or struct.
  virtual void parts(const ir::Type& type, std::span<const ir::Scalar> scalars);
  virtual void listItem(ir::ValueId id, bool isLast);

  bool isSpread(ir::ValueId id) const;
  void constant(ir::TypeId type, std::span<const ir::Scalar> scalars);
  void call(std::string_view name, std::span<const ir::ValueId> arguments);
  void infix(ir::ValueId left, std::string_view symbol, ir::ValueId right, Precedence own);

  const ir::Module& module_;
  const Inlining& inlining_;
  const Symbols& symbols_;
  std::string& text_;

 private:
  void binary(const ir::Instruction& instruction);
  void logical(ir::ValueId id);
  void index(const ir::Instruction& instruction);
};

/// In bytes, as a first guess.
inline size_t likelyTextSize(const ir::Module& module) {
  return 1024 + (size_t{6} * module.instructions.size());
}

bool areAllEqual(std::span<const ir::Scalar> scalars);

}  // namespace matiz::emit
