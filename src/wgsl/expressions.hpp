#pragma once

#include <optional>
#include <span>
#include <string>

#include "emit/inlining.hpp"
#include "emit/precedence.hpp"
#include "wgsl/symbols.hpp"

namespace matiz::wgsl {

/// Appends expressions to a text. A pointer is written as the memory that it refers to.
class ExpressionWriter {
 public:
  ExpressionWriter(const ir::Module& module, const emit::Inlining& inlining, const Symbols& symbols,
                   std::string& text)
      : module_(module), inlining_(inlining), symbols_(symbols), text_(text) {}

  /// A use of `id`: its name, or what it computes if it is inlined.
  void value(ir::ValueId id);
  /// What `id` computes, even if it has a name.
  void definition(ir::ValueId id);
  /// The same as `value`, but a pointer stays a pointer.
  void argument(ir::ValueId id);
  void operand(ir::ValueId id, emit::Precedence parent, emit::Side side = emit::Side::Left);
  void negated(ir::ValueId condition);
  /// Writes a spread scalar as the scalar, for an operator that has a vector on its other side.
  void narrowed(ir::ValueId id, emit::Precedence parent, emit::Side side);
  void zero(ir::TypeId type);

  /// Whether WGSL would take `id` as a constant expression, given the names that are constants.
  bool isConstant(ir::ValueId id, const std::vector<bool>& isNamedConstant) const;
  /// Whether `op` takes a scalar beside a vector.
  static bool mixesShapes(ir::Op op);

 private:
  emit::Precedence precedence(ir::ValueId id) const;
  bool isSpread(ir::ValueId id) const;
  /// Whether `id` is written with bare literals alone, so that WGSL computes it in 64 bits.
  bool isAbstract(ir::ValueId id) const;
  /// The value of such an expression, if that rounds to what 32 bits would give.
  std::optional<double> abstractValue(ir::ValueId id) const;
  bool wouldChangeAsAbstract(ir::ValueId id) const;

  void constant(ir::TypeId type, std::span<const ir::Scalar> scalars);
  void literal(ir::ScalarKind kind, ir::Scalar scalar);
  void binary(const ir::Instruction& instruction);
  void choice(ir::ValueId id);
  void index(const ir::Instruction& instruction);
  void builtin(const ir::Instruction& instruction);
  void texture(const ir::Instruction& instruction);
  void call(std::string_view name, std::span<const ir::ValueId> arguments);
  void listItem(ir::ValueId id, bool isLast);

  const ir::Module& module_;
  const emit::Inlining& inlining_;
  const Symbols& symbols_;
  std::string& text_;
  /// Gives the next literal a suffix, where WGSL would otherwise compute in 64 bits.
  bool needsSuffix_ = false;
};

}  // namespace matiz::wgsl
