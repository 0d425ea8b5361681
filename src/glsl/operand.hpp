#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "glsl/context.hpp"

namespace matiz::glsl {

/// A run-time index into an array that holds samplers.
struct Pick {
  ValueId index;
  uint32_t count = 0;
  uint32_t stride = 0;  ///< Resources in each element.
};

/// What an expression gives: a value, or a place that is yet to be read or written.
struct Operand {
  TypeId type = ir::kVoid;
  ValueId value;
  Span span;
  /// A constant expression by GLSL's rules.
  bool isConstant = false;

  /// `value` is a pointer; with `components`, to the vector that they are picked from.
  bool isPlace = false;
  bool isRowMajor = false;
  ir::Swizzle components;
  /// The variable that it is part of.
  Symbol* variable = nullptr;
  /// Where its samplers or blocks start in Linkage::resources. With a `pick`, they are those of
  /// element 0; where no pick can tell, there is none.
  std::optional<uint32_t> firstResource;
  Pick pick;
};

Operand operandOf(Context& context, Symbol& variable, const Span& span);

/// Reads a place. A value stays as it is.
Operand load(Context& context, Operand operand);
/// Refuses what cannot be assigned, and notes that the variable is.
void markWritten(Context& context, const Operand& target);
void store(Context& context, const Operand& target, ValueId value, const Span& span);

Operand memberOf(Context& context, Operand base, uint32_t member, const Span& span);
/// `.name`: a member or a swizzle.
Operand fieldOf(Context& context, const Operand& base, const Token& name);
Operand elementOf(Context& context, Operand base, const Operand& index, const Span& span);
/// The elements, columns or members of a value.
std::vector<ValueId> partsOf(const ir::Builder& builder, ValueId value);
/// The `i`th sampler in `operand`.
Resource resourceOf(const Context& context, const Operand& operand, uint32_t i = 0);

/// As Builder::convert, but an integer literal becomes a literal of the other kind.
ValueId convert(const ir::Builder& builder, ScalarKind kind, ValueId value);

// `what` names the operand's role in an error: "an array size".
const ir::Constant& constantOf(Context& context, const Operand& operand, std::string_view what);
int64_t constantInteger(Context& context, const Operand& operand, std::string_view what);
void requireType(const Context& context, const Operand& operand, TypeId type,
                 std::string_view what);
/// Refuses what cannot be assigned, compared or chosen as a whole.
void requireFirstClass(const Context& context, const Operand& operand, std::string_view verb);

/// The end of a message that says how to mend `given` if it is an integer and `wanted` is of
/// floats; otherwise empty.
std::string conversionHint(const Context& context, const Operand& given, TypeId wanted);

}  // namespace matiz::glsl
