#include "support/op_samples.hpp"

#include <cmath>

#include <gtest/gtest.h>

#include "ir/builder.hpp"
#include "ir/typing.hpp"
#include "ir/validate.hpp"

namespace matiz::test {
namespace {

using namespace ir;

ValueId unknownValue(const Builder& b, TypeId type) {
  return b.load(b.module().addGlobal("g", {.type = type}));
}

ValueId filled(const Builder& b, TypeId type, double value) {
  const ir::Type& shape = b.module()[type];
  if (shape.kind != TypeKind::Matrix) return b.number(type, value);
  return b.construct(type, std::vector(shape.count, b.number(shape.element, value)));
}

TypeId typeOfLetter(const Type& generic, TypeId id, char letter) {
  switch (letter) {
    case 'S': return scalarType(generic.scalar);
    case 'b': return vectorType(ScalarKind::Bool, generic.width);
    case 'I': return vectorType(ScalarKind::Int, generic.width);
    case 'U': return vectorType(ScalarKind::Uint, generic.width);
    case 'u': return kUint;
    case '2': return kVec2;
    case '4': return kVec4;
    default: return id;
  }
}

/// Bit i of `constants` makes operand i a constant.
void applyRow(const Builder& b, Op op, const std::vector<TypeId>& types, uint32_t constants,
              double value) {
  std::vector<ValueId> operands;
  for (size_t i = 0; i < types.size(); ++i) {
    const ScalarKind kind = b.module()[types[i]].scalar;
    double own = kind == ScalarKind::Uint ? std::abs(value) : value;
    if (kind == ScalarKind::Bool) own = value > 0 ? 1 : 0;
    operands.push_back((constants >> i & 1) != 0 ? filled(b, types[i], own)
                                                 : unknownValue(b, types[i]));
  }
  b.let("result", b.op(op, operands));
}

}  // namespace

std::vector<std::vector<TypeId>> overloadsOf(const OpInfo& row) {
  using enum ScalarKind;
  std::vector<TypeId> generics{matrixType(2, 2), matrixType(3, 3), matrixType(4, 4)};
  for (const ScalarKind kind : {Bool, Int, Uint, Float, Half}) {
    generics.insert(generics.end(), {scalarType(kind), vectorType(kind, 3)});
  }
  if (row.kinds.empty()) generics = {kFloat};
  const Types types;
  std::vector<std::vector<TypeId>> overloads;
  for (const TypeId generic : generics) {
    std::vector<TypeId> operands;
    for (const char letter : row.operandPattern()) {
      operands.push_back(typeOfLetter(types[generic], generic, letter));
    }
    if (resultType(types, row.op, operands)) overloads.push_back(operands);
  }
  return overloads;
}

Module sampleOf(const OpInfo& row) {
  const std::vector<std::vector<TypeId>> overloads = overloadsOf(row);
  EXPECT_FALSE(overloads.empty()) << row.name;
  Module module;
  const FunctionId main = module.addFunction("main");
  module.entryPoints.push_back({.name = "main", .function = main});
  const Builder b(module, module[main].body);
  for (const std::vector<TypeId>& types : overloads) {
    applyRow(b, row.op, types, 0, 0);
    for (uint32_t constants = 1; constants < 1U << types.size(); ++constants) {
      for (const double value : {0, 1, -2, 200}) applyRow(b, row.op, types, constants, value);
    }
  }
  validate(module);
  return module;
}

}  // namespace matiz::test
