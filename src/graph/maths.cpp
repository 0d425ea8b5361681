// The vocabulary's primitives, each a row of ops.def, and the method form of every function.

#include <algorithm>

#include "graph/values.hpp"

namespace matiz::graph {
namespace {

template <class... Rest>
Node apply(Op op, std::string_view what, const Operand& first, const Rest&... rest) {
  auto values = readAll(first, rest...);
  return operate(op, values, what, first.where());
}

bool isMatrix(const Node& node) {
  return shapeOf(node.type()).kind == TypeKind::Matrix;
}

Node logic(Op op, std::string_view what, const Operand& a, const Operand& b) {
  auto values = readAll(a, b);
  if (shapeOf(widest(values, what, a.where())).scalar != ScalarKind::Bool) {
    throw mismatch(values, what, a.where());
  }
  return operate(op, values, what, a.where());
}

Node reinterpret(const Operand& x, ScalarKind from, ScalarKind to, std::string_view what) {
  const uint32_t width = std::max(shapeOf(x.type()).width, 1U);
  Node value = read(x);
  if (dataOf(value).kind == Kind::Number) value = convert(std::move(value), from, x.where());
  if (value.type() != vectorOf(from, width)) throw mismatch({&value, 1}, what, x.where());
  return make({.op = Op::Bitcast, .type = vectorOf(to, width), .where = x.where()}, {&value, 1});
}

}  // namespace
}  // namespace matiz::graph

namespace matiz::tsl {

Node mul(const Operand& a, const Operand& b) {
  const bool isProduct = graph::isMatrix(a) || graph::isMatrix(b);
  return graph::apply(isProduct ? ir::Op::MatrixProduct : ir::Op::Multiply, "mul()", a, b);
}

Node div(const Operand& a, const Operand& b) {
  if (graph::isMatrix(a) && b.type().size() == 1) return mul(a, {reciprocal(b), b.where()});
  return graph::apply(ir::Op::Divide, "div()", a, b);
}

Node mod(const Operand& a, const Operand& b) {
  auto values = graph::readAll(a, b);
  const Type type = graph::widest(values, "mod()", a.where());
  const bool isFloored = graph::shapeOf(type).scalar == ir::ScalarKind::Float;
  return graph::operate(isFloored ? ir::Op::Mod : ir::Op::Remainder, values, "mod()", a.where());
}

Node negate(const Operand& x) {
  return graph::isMatrix(x) ? mul(x, -1) : graph::apply(ir::Op::Negate, "negate()", x);
}

Node select(const Operand& condition, const Operand& ifTrue, const Operand& ifFalse) {
  using namespace graph;
  const Where& where = condition.where();
  auto values = readAll(ifFalse, ifTrue, condition);
  const Type type = widest(std::array{values[1], values[0]}, "select()", where);
  const ir::Type& test = shapeOf(values[2]);
  const ir::Type& shape = shapeOf(type);
  const bool isByComponent = shape.isScalarOrVector() && test.kind == TypeKind::Vector;
  const uint32_t width = isByComponent && shape.width == 1 ? test.width : shape.width;
  values[2] = coerce(std::move(values[2]), vectorOf(ScalarKind::Bool, isByComponent ? width : 1),
                     "the condition of select()", where);
  if (shape.isScalarOrVector()) return operate(Op::Select, values, "select()", where);
  for (const size_t arm : {0, 1}) values[arm] = coerce(values[arm], type, "select()", where);
  return make({.op = Op::Select, .type = type, .where = where}, values);
}

Node bitcast(const Operand& x, Type type) {
  using namespace graph;
  Node value = settle(read(x), x.where());
  const auto hasBits = [](const ir::Type& shape) {
    return shape.isScalarOrVector() && shape.scalar != ScalarKind::Bool;
  };
  if (!hasBits(shapeOf(value)) || !hasBits(shapeOf(type)) || value.type().size() != type.size()) {
    throw errorAt(x.where(), "bitcast() cannot make {} from {}", type.name(), value.type().name());
  }
  if (value.type() == type) return value;
  return make({.op = Op::Bitcast, .type = type, .where = x.where()}, {&value, 1});
}

Node dFdy(const Operand& x) {
  // The IR's y runs down the picture.
  return negate({graph::apply(ir::Op::Ddy, "dFdy()", x), x.where()});
}

Node clamp(const Operand& x, const Operand& low, const Operand& high) {
  return graph::apply(ir::Op::Clamp, "clamp()", x, low, high);
}

Node mix(const Operand& a, const Operand& b, const Operand& t) {
  return graph::apply(ir::Op::Mix, "mix()", a, b, t);
}

Node step(const Operand& edge, const Operand& x) {
  return graph::apply(ir::Op::Step, "step()", edge, x);
}

Node smoothstep(const Operand& low, const Operand& high, const Operand& x) {
  return graph::apply(ir::Op::Smoothstep, "smoothstep()", low, high, x);
}

Node refract(const Operand& incident, const Operand& normal, const Operand& eta) {
  return graph::apply(ir::Op::Refract, "refract()", incident, normal, eta);
}

Node faceForward(const Operand& normal, const Operand& incident, const Operand& reference) {
  return graph::apply(ir::Op::FaceForward, "faceForward()", normal, incident, reference);
}

Node Node::clamp(const Operand& low, const Operand& high) const {
  return tsl::clamp({*this, low.where()}, low, high);
}

Node Node::refract(const Operand& normal, const Operand& eta) const {
  return tsl::refract({*this, normal.where()}, normal, eta);
}

Node Node::faceForward(const Operand& incident, const Operand& reference) const {
  return tsl::faceForward({*this, incident.where()}, incident, reference);
}

Node Node::remap(const Operand& inLow, const Operand& inHigh) const {
  return remap(inLow, inHigh, 0, 1);
}

Node Node::remap(const Operand& inLow, const Operand& inHigh, const Operand& outLow,
                 const Operand& outHigh) const {
  return tsl::remap({*this, inLow.where()}, inLow, inHigh, outLow, outHigh);
}

Node Node::remapClamp(const Operand& inLow, const Operand& inHigh) const {
  return remapClamp(inLow, inHigh, 0, 1);
}

Node Node::remapClamp(const Operand& inLow, const Operand& inHigh, const Operand& outLow,
                      const Operand& outHigh) const {
  return tsl::remapClamp({*this, inLow.where()}, inLow, inHigh, outLow, outHigh);
}

Node Node::select(const Operand& ifTrue, const Operand& ifFalse) const {
  return tsl::select({*this, ifTrue.where()}, ifTrue, ifFalse);
}

Node Node::mix(const Operand& a, const Operand& b) const {
  return tsl::mix(a, b, {*this, a.where()});
}

Node Node::step(const Operand& edge) const {
  return tsl::step(edge, {*this, edge.where()});
}

Node Node::smoothstep(const Operand& low, const Operand& high) const {
  return tsl::smoothstep(low, high, {*this, low.where()});
}

// clang-format off
#define MATIZ_METHOD_1(name) \
  Node Node::name(Where where) const { return tsl::name(Operand(*this, where)); }
#define MATIZ_METHOD_2(name) \
  Node Node::name(const Operand& other) const { return tsl::name({*this, other.where()}, other); }
#define MATIZ_FREE_1(name, op) \
  Node name(const Operand& x) { return graph::apply(ir::Op::op, #name "()", x); }
#define MATIZ_BOTH_1(name, op) MATIZ_FREE_1(name, op) MATIZ_METHOD_1(name)
#define MATIZ_BOTH_2(name, op)                                                                     \
  Node name(const Operand& a, const Operand& b) { return graph::apply(ir::Op::op, #name "()", a, b); } \
  MATIZ_METHOD_2(name)
#define MATIZ_LOGIC(name, op)                                                                      \
  Node name(const Operand& a, const Operand& b) { return graph::logic(ir::Op::op, #name "()", a, b); } \
  MATIZ_METHOD_2(name)
#define MATIZ_BITCAST(name, from, to)                                                     \
  Node name(const Operand& x) {                                                           \
    return graph::reinterpret(x, ir::ScalarKind::from, ir::ScalarKind::to, #name "()");   \
  }

MATIZ_BOTH_2(add, Add)                 MATIZ_BOTH_2(sub, Subtract)
MATIZ_BOTH_2(rem, Remainder)           MATIZ_BOTH_2(equal, Equal)
MATIZ_BOTH_2(notEqual, NotEqual)       MATIZ_BOTH_2(lessThan, Less)
MATIZ_BOTH_2(lessThanEqual, LessEqual) MATIZ_BOTH_2(greaterThan, Greater)
MATIZ_BOTH_2(greaterThanEqual, GreaterEqual)
MATIZ_LOGIC(and_, And)                 MATIZ_LOGIC(or_, Or)
MATIZ_LOGIC(xor_, NotEqual)            MATIZ_BOTH_1(not_, Not)
MATIZ_BOTH_1(all, All)                 MATIZ_BOTH_1(any, Any)

MATIZ_BOTH_2(bitAnd, And)              MATIZ_BOTH_2(bitOr, Or)
MATIZ_BOTH_2(bitXor, Xor)              MATIZ_BOTH_1(bitNot, Complement)
MATIZ_BOTH_2(shiftLeft, ShiftLeft)     MATIZ_BOTH_2(shiftRight, ShiftRight)
MATIZ_FREE_1(countOneBits, CountOneBits)
MATIZ_FREE_1(countLeadingZeros, CountLeadingZeros)
MATIZ_FREE_1(countTrailingZeros, CountTrailingZeros)
MATIZ_BITCAST(floatBitsToInt, Float, Int)  MATIZ_BITCAST(floatBitsToUint, Float, Uint)
MATIZ_BITCAST(intBitsToFloat, Int, Float)  MATIZ_BITCAST(uintBitsToFloat, Uint, Float)
MATIZ_FREE_1(packSnorm2x16, PackSnorm2x16) MATIZ_FREE_1(unpackSnorm2x16, UnpackSnorm2x16)
MATIZ_FREE_1(packUnorm2x16, PackUnorm2x16) MATIZ_FREE_1(unpackUnorm2x16, UnpackUnorm2x16)
MATIZ_FREE_1(packHalf2x16, PackHalf2x16)   MATIZ_FREE_1(unpackHalf2x16, UnpackHalf2x16)
MATIZ_FREE_1(packSnorm4x8, PackSnorm4x8)   MATIZ_FREE_1(unpackSnorm4x8, UnpackSnorm4x8)
MATIZ_FREE_1(packUnorm4x8, PackUnorm4x8)   MATIZ_FREE_1(unpackUnorm4x8, UnpackUnorm4x8)

MATIZ_BOTH_1(radians, Radians)         MATIZ_BOTH_1(degrees, Degrees)
MATIZ_BOTH_1(sin, Sin)                 MATIZ_BOTH_1(cos, Cos)
MATIZ_BOTH_1(tan, Tan)                 MATIZ_BOTH_1(asin, Asin)
MATIZ_BOTH_1(acos, Acos)               MATIZ_BOTH_1(atan, Atan)
MATIZ_BOTH_2(atan, Atan2)              MATIZ_BOTH_1(sinh, Sinh)
MATIZ_BOTH_1(cosh, Cosh)               MATIZ_BOTH_1(tanh, Tanh)
MATIZ_BOTH_1(asinh, Asinh)             MATIZ_BOTH_1(acosh, Acosh)
MATIZ_BOTH_1(atanh, Atanh)             MATIZ_BOTH_2(pow, Pow)
MATIZ_BOTH_1(exp, Exp)                 MATIZ_BOTH_1(exp2, Exp2)
MATIZ_BOTH_1(log, Log)                 MATIZ_BOTH_1(log2, Log2)
MATIZ_BOTH_1(sqrt, Sqrt)               MATIZ_BOTH_1(inverseSqrt, InverseSqrt)

MATIZ_BOTH_1(abs, Abs)                 MATIZ_BOTH_1(sign, Sign)
MATIZ_BOTH_1(floor, Floor)             MATIZ_BOTH_1(ceil, Ceil)
MATIZ_BOTH_1(round, RoundEven)         MATIZ_BOTH_1(trunc, Trunc)
MATIZ_BOTH_1(fract, Fract)             MATIZ_BOTH_1(saturate, Saturate)
MATIZ_BOTH_2(min, Min)                 MATIZ_BOTH_2(max, Max)

MATIZ_BOTH_1(length, Length)           MATIZ_BOTH_2(distance, Distance)
MATIZ_BOTH_2(dot, Dot)                 MATIZ_BOTH_2(cross, Cross)
MATIZ_BOTH_1(normalize, Normalize)     MATIZ_BOTH_2(reflect, Reflect)
MATIZ_BOTH_1(transpose, Transpose)     MATIZ_BOTH_1(determinant, Determinant)
MATIZ_BOTH_1(inverse, Inverse)
MATIZ_BOTH_1(dFdx, Ddx)                MATIZ_BOTH_1(fwidth, Fwidth)

MATIZ_METHOD_2(mul)        MATIZ_METHOD_2(div)        MATIZ_METHOD_2(mod)
MATIZ_METHOD_1(negate)     MATIZ_METHOD_1(dFdy)       MATIZ_METHOD_1(clamp)
MATIZ_METHOD_1(oneMinus)   MATIZ_METHOD_1(reciprocal) MATIZ_METHOD_1(cbrt)
MATIZ_METHOD_1(pow2)       MATIZ_METHOD_1(pow3)       MATIZ_METHOD_1(pow4)
MATIZ_METHOD_1(lengthSq)   MATIZ_METHOD_1(rand)       MATIZ_METHOD_2(difference)
MATIZ_METHOD_2(transformDirection)

#undef MATIZ_METHOD_1
#undef MATIZ_METHOD_2
#undef MATIZ_FREE_1
#undef MATIZ_BOTH_1
#undef MATIZ_BOTH_2
#undef MATIZ_LOGIC
#undef MATIZ_BITCAST
// clang-format on

}  // namespace matiz::tsl
