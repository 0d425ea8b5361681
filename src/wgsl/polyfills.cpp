#include "wgsl/polyfills.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <span>

#include <fmt/core.h>

#include "emit/bounds.hpp"
#include "emit/half_bits.hpp"
#include "ir/rewrite_where.hpp"
#include "wgsl/spelling.hpp"

namespace matiz::wgsl {
namespace {

using namespace ir;
using Values = std::span<const ValueId>;

TypeId scalarOf(const Builder& b, ValueId value) {
  return scalarType(b.module().typeOf(value).scalar);
}

ValueId flooredMod(const Builder& b, Values p) {
  const ValueId quotient = b.op(Op::Floor, {b.op(Op::Divide, {p[0], p[1]})});
  return b.op(Op::Subtract, {p[0], b.op(Op::Multiply, {p[1], quotient})});
}

ValueId smoothstep(const Builder& b, Values p) {
  const ValueId along = b.op(Op::Subtract, {p[2], p[0]});
  const ValueId ratio = b.op(Op::Divide, {along, b.op(Op::Subtract, {p[1], p[0]})});
  const ValueId t = b.let("t", b.op(Op::Saturate, {ratio}));
  const ValueId twice = b.op(Op::Multiply, {b.number(scalarOf(b, t), 2), t});
  const ValueId rest = b.op(Op::Subtract, {b.number(scalarOf(b, t), 3), twice});
  return b.op(Op::Multiply, {b.op(Op::Multiply, {t, t}), rest});
}

/// Compares bits, since a driver may assume that `x != x` is false.
template <Op kComparison>
ValueId compareWithInfinity(const Builder& b, Values p) {
  const TypeId bits = vectorType(ScalarKind::Uint, b.module().typeOf(p[0]).width);
  const ValueId all = b.bitcast(bits, b.convert(ScalarKind::Float, p[0]));
  const ValueId size = b.op(Op::And, {all, b.number(bits, 0x7FFFFFFF)});
  return b.op(kComparison, {size, b.number(bits, 0x7F800000)});
}

ValueId column(const Builder& b, ValueId matrix, uint32_t i) {
  return b.index(matrix, b.number(kInt, i));
}

ValueId adjugate2(const Builder& b, ValueId m) {
  const auto at = [&](uint32_t i, uint32_t row) { return b.component(column(b, m, i), row); };
  return b.construct(b.module()[m].type, {at(1, 1), b.op(Op::Negate, {at(0, 1)}),
                                          b.op(Op::Negate, {at(1, 0)}), at(0, 0)});
}

ValueId adjugate3(const Builder& b, ValueId m) {
  const auto row = [&](uint32_t i, uint32_t j) {
    return b.op(Op::Cross, {column(b, m, i), column(b, m, j)});
  };
  return b.op(Op::Transpose, {b.construct(b.module()[m].type, {row(1, 2), row(2, 0), row(0, 1)})});
}

/// By cross products of the columns' first three components (Lengyel, Foundations of Game Engine
/// Development 1, section 1.7.5).
ValueId adjugate4(const Builder& b, ValueId m) {
  const auto top = [&](uint32_t i) { return b.swizzle(column(b, m, i), Swizzle::first(3)); };
  const auto scaled = [&](ValueId vector, uint32_t i) {
    return b.op(Op::Multiply, {vector, b.component(column(b, m, i), 3)});
  };
  const ValueId s = b.let("s", b.op(Op::Cross, {top(0), top(1)}));
  const ValueId t = b.let("t", b.op(Op::Cross, {top(2), top(3)}));
  const ValueId u = b.let("u", b.op(Op::Subtract, {scaled(top(0), 1), scaled(top(1), 0)}));
  const ValueId v = b.let("v", b.op(Op::Subtract, {scaled(top(2), 3), scaled(top(3), 2)}));
  std::vector<ValueId> rows;
  for (uint32_t i = 0; i < 4; ++i) {
    const uint32_t other = i ^ 1;
    const ValueId plane = i < 2 ? t : s;
    const ValueId crossed = b.op(Op::Cross, {top(other), i < 2 ? v : u});
    const ValueId xyz = b.op(Op::Add, {crossed, scaled(plane, other)});
    const ValueId w = b.op(Op::Negate, {b.op(Op::Dot, {top(other), plane})});
    const ValueId row = b.construct(b.module().typeOf(m).element, {xyz, w});
    rows.push_back(b.let(fmt::format("row{}", i), i % 2 == 0 ? row : b.op(Op::Negate, {row})));
  }
  return b.op(Op::Transpose, {b.construct(b.module()[m].type, rows)});
}

ValueId inverse(const Builder& b, Values p) {
  constexpr std::array kAdjugates{adjugate2, adjugate3, adjugate4};
  const ValueId adjugate =
      b.let("adjugate", kAdjugates[b.module().typeOf(p[0]).count - 2](b, p[0]));
  const ValueId determinant = b.op(Op::Determinant, {p[0]});
  const ValueId scale = b.op(Op::Divide, {b.number(scalarOf(b, p[0]), 1), determinant});
  return b.op(Op::MatrixProduct, {adjugate, scale});
}

/// WGSL has no such overload, or naga mistypes it.
constexpr bool lacksHalf(Op op) {
  return (info(op).traits & kUsesQuad) != 0 || op == Op::QuantizeToHalf ||
         op == Op::FrexpFraction || op == Op::FrexpExponent;
}

struct Polyfill {
  Op op;
  std::string_view name;
  std::array<std::string_view, 3> parameters;
  ValueId (*body)(const Builder&, Values);
};

constexpr Polyfill kPolyfills[] = {
    {Op::Mod, "mod", {"x", "y"}, flooredMod},
    {Op::Smoothstep, "smoothstep", {"edge0", "edge1", "x"}, smoothstep},
    {Op::IsNan, "isnan", {"x"}, compareWithInfinity<Op::Greater>},
    {Op::IsInf, "isinf", {"x"}, compareWithInfinity<Op::Equal>},
    {Op::Inverse, "inverse", {"m"}, inverse},
};

/// For each operation, whether Polyfiller may replace it.
constexpr auto kMayNeedPolyfill = [] {
  std::array<bool, std::size(kOps)> table{};
  for (const OpInfo& row : kOps) {
    table[static_cast<size_t>(row.op)] =
        lacksHalf(row.op) || row.op == Op::Clamp || row.op == Op::Bitcast;
  }
  for (const Polyfill& polyfill : kPolyfills) table[static_cast<size_t>(polyfill.op)] = true;
  return table;
}();

class Polyfiller {
 public:
  explicit Polyfiller(Module& module) : module_(module), folder_(module) {}

  ValueId replace(const Builder& builder, ValueId id) {
    const Instruction& instruction = module_[id];
    const Operands& operands = instruction.operands;
    if (lacksHalf(instruction.op) && module_.typeOf(operands[0]).scalar == ScalarKind::Half) {
      const ValueId wide = builder.convert(ScalarKind::Float, operands[0]);
      return builder.convert(module_[instruction.type].scalar, builder.op(instruction.op, {wide}));
    }
    if (instruction.op == Op::Bitcast &&
        module_.typeOf(operands[0]).width != module_[instruction.type].width) {
      return emit::bitcastHalves(builder, instruction.type, operands[0]);
    }
    if (instruction.op == Op::Clamp && !areInOrder(operands[1], operands[2], true)) {
      return builder.op(Op::Min, {builder.op(Op::Max, {operands[0], operands[1]}), operands[2]});
    }
    if (instruction.op == Op::Smoothstep && areInOrder(operands[0], operands[1], false)) {
      return builder.keep(id);
    }
    for (const Polyfill& polyfill : kPolyfills) {
      if (polyfill.op != instruction.op) continue;
      return builder.call(functionFor(polyfill, instruction), operands);
    }
    return builder.keep(id);
  }

 private:
  bool areInOrder(ValueId low, ValueId high, bool mayBeEqual) {
    // WGSL defines the clamp of integers in any order, and refuses only constants.
    const bool isInteger = !isFloat(module_.typeOf(low).scalar);
    if (isInteger && (folder_.fold(low) == nullptr || folder_.fold(high) == nullptr)) return true;
    return emit::areInOrder(folder_, module_, low, high, mayBeEqual);
  }

  FunctionId functionFor(const Polyfill& polyfill, const Instruction& use) {
    const TypeId type = module_[use.operands[0]].type;
    FunctionId& function = functions_[{polyfill.op, type}];
    if (function) return function;
    function = module_.addFunction(
        fmt::format("{}_{}", polyfill.name, simpleTypeName(module_[type])), use.type);
    for (size_t i = 0; i < use.operands.size(); ++i) {
      module_.addParameter(function, std::string(polyfill.parameters[i]), type);
    }
    const Builder body(module_, module_[function].body);
    body.jump(Op::Return, polyfill.body(body, module_[function].parameters));
    return function;
  }

  Module& module_;
  Folder folder_;
  std::map<std::pair<Op, TypeId>, FunctionId> functions_;
};

}  // namespace

void addPolyfills(Module& module) {
  Polyfiller polyfiller(module);
  rewriteWhere(
      module,
      [](const Instruction& each) { return kMayNeedPolyfill[static_cast<size_t>(each.op)]; },
      [&](const Builder& builder, ValueId id) { return polyfiller.replace(builder, id); });
}

}  // namespace matiz::wgsl
