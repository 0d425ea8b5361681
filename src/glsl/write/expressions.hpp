#pragma once

#include "emit/expression_writer.hpp"
#include "glsl/write/symbols.hpp"

namespace matiz::glsl::writing {

class ExpressionWriter final : public emit::ExpressionWriter {
 public:
  ExpressionWriter(const Plan& plan, const Symbols& symbols, std::string& text)
      : emit::ExpressionWriter(plan.module, plan.inlining, symbols, text), names_(symbols) {}

  void definition(ir::ValueId id) override;
  bool mixesShapes(ir::Op op) const override;
  using emit::ExpressionWriter::constant;

  /// Such as `mediump float weights[3]`.
  void declarator(ir::TypeId type, ir::Precision precision, std::string_view name);

 private:
  emit::Precedence precedence(ir::ValueId id) const override;
  void literal(ir::ScalarKind kind, ir::Scalar scalar) override;
  void parts(const ir::Type& type, std::span<const ir::Scalar> scalars) override;

  /// The Equal under an All, or the NotEqual under an Any: GLSL's `==` and `!=` are both in one.
  const ir::Instruction* wholeComparison(const ir::Instruction& instruction) const;
  void conditional(ir::ValueId condition, ir::ValueId ifTrue, ir::ValueId ifFalse);
  void rows(const ir::Instruction& construct);
  void builtin(std::string_view name, const ir::Instruction& instruction);

  const Symbols& names_;
};

}  // namespace matiz::glsl::writing
