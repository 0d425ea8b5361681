#pragma once

#include <optional>
#include <span>
#include <string>

#include "emit/expression_writer.hpp"
#include "wgsl/symbols.hpp"

namespace matiz::wgsl {

class ExpressionWriter final : public emit::ExpressionWriter {
 public:
  ExpressionWriter(const ir::Module& module, const emit::Inlining& inlining, const Symbols& symbols,
                   std::string& text)
      : emit::ExpressionWriter(module, inlining, symbols, text) {}

  void value(ir::ValueId id) override;
  void definition(ir::ValueId id) override;
  /// The same as `value`, but a pointer stays a pointer.
  void argument(ir::ValueId id);
  void zero(ir::TypeId type);

  /// Whether WGSL would take `id` as a constant expression, given the names that are constants.
  bool isConstant(ir::ValueId id, const std::vector<bool>& isNamedConstant) const;

 private:
  emit::Precedence precedence(ir::ValueId id) const override;
  void literal(ir::ScalarKind kind, ir::Scalar scalar) override;
  void parts(const ir::Type& type, std::span<const ir::Scalar> scalars) override;
  void listItem(ir::ValueId id, bool isLast) override;

  /// Whether `id` is the name of a pointer.
  bool isDereferenced(ir::ValueId id) const;
  /// Whether `id` is written with bare literals alone, so that WGSL computes it in 64 bits.
  bool isAbstract(ir::ValueId id) const;
  bool areAbstract(const ir::Operands& operands) const;
  /// The value of such an expression, if that rounds to what 32 bits would give.
  std::optional<double> abstractValue(ir::ValueId id) const;
  bool wouldChangeAsAbstract(ir::ValueId id) const;

  void builtin(const ir::Instruction& instruction);
  void texture(const ir::Instruction& instruction);

  /// Gives the next literal a suffix, where WGSL would otherwise compute in 64 bits.
  bool needsSuffix_ = false;
};

}  // namespace matiz::wgsl
