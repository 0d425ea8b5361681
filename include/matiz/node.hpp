#pragma once

// The values of a shader graph and their maths, under the names of three.js's TSL.
//
//   using namespace matiz::tsl;
//   Node wave = positionLocal.x().mul(3).sin().mul(0.5).add(0.5);
//   Node same = sin(positionLocal.x() * 3) * 0.5 + 0.5;
//
// A node knows its type. A scalar spreads over the vector beside it, an int becomes a uint or a
// float and a uint a float, and nothing else converts by itself: vec2 + vec3 is an error. A plain
// number takes the type of the node beside it and must fit that type; alone, it is a float.
// A mistake throws matiz::Error where it is made, with the caller's file and line.

#include <cstdint>
#include <initializer_list>
#include <source_location>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "matiz/error.hpp"

// Not for callers: it may change in any release.
namespace matiz::graph {
struct NodeData;
struct Handles;
struct TypeIndex {
  uint32_t value;
};
}  // namespace matiz::graph

namespace matiz::tsl {

class Node;
class Operand;
struct ComputeProgram;

/// The caller's place in its C++ file. Leave parameters of this type at their default.
using Where = std::source_location;

/// The type of a node, and the function that makes one: `attribute("p", vec3)`, `vec3(xy, 1)`.
class Type {
 public:
  /// The type of a call that gives nothing.
  constexpr Type() = default;
  constexpr explicit Type(graph::TypeIndex index) : id_(index.value) {}

  /// Zero.
  Node operator()(Where where = Where::current()) const;
  /// Converts one value: a scalar spreads or fills a matrix's diagonal, and a larger vector or
  /// matrix is cut. Or joins several: components, columns, elements or members. Nothing is padded,
  /// and a matrix's numbers go column by column.
  template <class... Rest>
  Node operator()(const Operand& first, Rest&&... rest) const;
  /// The same, for a list that is made at run time.
  Node from(std::span<const Node> parts, Where where = Where::current()) const;

  /// As TSL spells it: "float", "uvec3", "mat4".
  std::string name() const;
  /// 1 for a scalar, a vector's components, a matrix's columns, an array's elements; else 0.
  uint32_t size() const;
  /// What `Node::element` gives. For a scalar, the type itself.
  Type element() const;

  constexpr bool operator==(const Type&) const = default;

 private:
  friend struct graph::Handles;
  Node construct(std::span<const Operand> parts) const;

  uint32_t id_ = 0;
};

inline constexpr Type void_{{0}};
inline constexpr Type bool_{{1}}, bvec2{{2}}, bvec3{{3}}, bvec4{{4}};
inline constexpr Type int_{{5}}, ivec2{{6}}, ivec3{{7}}, ivec4{{8}};
inline constexpr Type uint_{{9}}, uvec2{{10}}, uvec3{{11}}, uvec4{{12}};
inline constexpr Type float_{{13}}, vec2{{14}}, vec3{{15}}, vec4{{16}};
inline constexpr Type mat2{{56}}, mat3{{60}}, mat4{{64}};

struct Member {
  std::string name;
  Type type;
};

/// `const Type Light = struct_({{"color", vec3}, {"range", float_}}, "Light");`
Type struct_(const std::vector<Member>& members, std::string_view name = "Struct",
             Where where = Where::current());
Type arrayOf(Type element, uint32_t count, Where where = Where::current());
/// An int or uint for the atomic functions, in a storage buffer or a workgroup array.
Type atomicOf(Type integer, Where where = Where::current());

/// A cheap handle to a node that never changes. Nodes belong to no context: they may be constants
/// at namespace scope, and be shared between builds and threads.
///
/// Most methods are the free function below with this node first; the others say so.
class Node {
 public:
  /// No node, as for an option that is not set. To compute with it is an error.
  constexpr Node() = default;
  template <class Number>
    requires std::is_arithmetic_v<Number>
  Node(Number number) : Node(ofNumber(static_cast<double>(number), std::is_same_v<Number, bool>)) {}

  Node(const Node& other) noexcept;
  Node(Node&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}
  /// Points the handle at another node. It is `assign` that changes a variable of the shader.
  Node& operator=(Node other) & noexcept {
    std::swap(data_, other.data_);
    return *this;
  }
  ~Node() {
    if (data_ != nullptr) release(data_);
  }

  bool empty() const { return data_ == nullptr; }
  /// Whether both handles point at one node. `==` makes a comparison in the shader.
  bool is(const Node& other) const { return data_ == other.data_; }
  Type type() const;

  // Parts. A part of a variable is a variable too.
  /// One to four letters of "xyzw", "rgba" or "stpq".
  Node swizzle(std::string_view letters, Where where = Where::current()) const;
  /// Of an array, a matrix or a vector.
  Node element(const Operand& index) const;
  Node operator[](const Operand& index) const;
  /// A struct's member.
  Node get(std::string_view member, Where where = Where::current()) const;

  // x(), zy(), xxzw() and every other swizzle of "xyzw"; r(), rgb() and the usual ones of "rgba".
  // clang-format off
#define MATIZ_1(s) Node s(Where where = Where::current()) const { return swizzle(#s, where); }
#define MATIZ_2(s) MATIZ_1(s) MATIZ_1(s##x) MATIZ_1(s##y) MATIZ_1(s##z) MATIZ_1(s##w)
#define MATIZ_3(s) MATIZ_1(s) MATIZ_2(s##x) MATIZ_2(s##y) MATIZ_2(s##z) MATIZ_2(s##w)
#define MATIZ_4(s) MATIZ_1(s) MATIZ_3(s##x) MATIZ_3(s##y) MATIZ_3(s##z) MATIZ_3(s##w)
  MATIZ_4(x) MATIZ_4(y) MATIZ_4(z) MATIZ_4(w)
  MATIZ_1(r) MATIZ_1(g) MATIZ_1(b) MATIZ_1(a) MATIZ_1(rg) MATIZ_1(gb) MATIZ_1(ba)
  MATIZ_1(rgb) MATIZ_1(bgr) MATIZ_1(rrr) MATIZ_1(rgba) MATIZ_1(bgra)
#undef MATIZ_1
#undef MATIZ_2
#undef MATIZ_3
#undef MATIZ_4

#define MATIZ_UNARY(name) Node name(Where where = Where::current()) const;
#define MATIZ_BINARY(name) Node name(const Operand& other) const;
  // Conversions: `toVec3()` is `vec3(node)`.
  MATIZ_UNARY(toFloat) MATIZ_UNARY(toVec2) MATIZ_UNARY(toVec3) MATIZ_UNARY(toVec4)
  MATIZ_UNARY(toInt) MATIZ_UNARY(toIVec2) MATIZ_UNARY(toIVec3) MATIZ_UNARY(toIVec4)
  MATIZ_UNARY(toUint) MATIZ_UNARY(toUVec2) MATIZ_UNARY(toUVec3) MATIZ_UNARY(toUVec4)
  MATIZ_UNARY(toBool) MATIZ_UNARY(toBVec2) MATIZ_UNARY(toBVec3) MATIZ_UNARY(toBVec4)
  MATIZ_UNARY(toMat2) MATIZ_UNARY(toMat3) MATIZ_UNARY(toMat4)

  MATIZ_BINARY(add) MATIZ_BINARY(sub) MATIZ_BINARY(mul) MATIZ_BINARY(div) MATIZ_BINARY(mod)
  MATIZ_BINARY(rem) MATIZ_UNARY(negate) MATIZ_UNARY(oneMinus) MATIZ_UNARY(reciprocal)
  MATIZ_BINARY(equal) MATIZ_BINARY(notEqual) MATIZ_BINARY(lessThan) MATIZ_BINARY(lessThanEqual)
  MATIZ_BINARY(greaterThan) MATIZ_BINARY(greaterThanEqual)
  MATIZ_BINARY(and_) MATIZ_BINARY(or_) MATIZ_BINARY(xor_) MATIZ_UNARY(not_)
  MATIZ_UNARY(all) MATIZ_UNARY(any)
  MATIZ_BINARY(bitAnd) MATIZ_BINARY(bitOr) MATIZ_BINARY(bitXor) MATIZ_UNARY(bitNot)
  MATIZ_BINARY(shiftLeft) MATIZ_BINARY(shiftRight)

  MATIZ_UNARY(radians) MATIZ_UNARY(degrees) MATIZ_UNARY(sin) MATIZ_UNARY(cos) MATIZ_UNARY(tan)
  MATIZ_UNARY(asin) MATIZ_UNARY(acos) MATIZ_UNARY(atan) MATIZ_BINARY(atan)
  MATIZ_UNARY(sinh) MATIZ_UNARY(cosh) MATIZ_UNARY(tanh)
  MATIZ_UNARY(asinh) MATIZ_UNARY(acosh) MATIZ_UNARY(atanh)
  MATIZ_UNARY(exp) MATIZ_UNARY(exp2) MATIZ_UNARY(log) MATIZ_UNARY(log2) MATIZ_BINARY(pow)
  MATIZ_UNARY(pow2) MATIZ_UNARY(pow3) MATIZ_UNARY(pow4)
  MATIZ_UNARY(sqrt) MATIZ_UNARY(inverseSqrt) MATIZ_UNARY(cbrt)
  MATIZ_UNARY(abs) MATIZ_UNARY(sign) MATIZ_UNARY(floor) MATIZ_UNARY(ceil) MATIZ_UNARY(round)
  MATIZ_UNARY(trunc) MATIZ_UNARY(fract) MATIZ_UNARY(saturate) MATIZ_UNARY(rand)
  MATIZ_BINARY(min) MATIZ_BINARY(max) MATIZ_BINARY(difference)
  MATIZ_UNARY(length) MATIZ_UNARY(lengthSq) MATIZ_UNARY(normalize) MATIZ_BINARY(distance)
  MATIZ_BINARY(dot) MATIZ_BINARY(cross) MATIZ_BINARY(reflect) MATIZ_BINARY(transformDirection)
  MATIZ_UNARY(transpose) MATIZ_UNARY(determinant) MATIZ_UNARY(inverse)
  MATIZ_UNARY(dFdx) MATIZ_UNARY(dFdy) MATIZ_UNARY(fwidth)
#undef MATIZ_UNARY
#undef MATIZ_BINARY

  Node clamp(Where where = Where::current()) const;
  // clang-format on
  Node clamp(const Operand& low, const Operand& high) const;
  Node refract(const Operand& normal, const Operand& eta) const;
  Node faceForward(const Operand& incident, const Operand& reference) const;
  Node remap(const Operand& inLow, const Operand& inHigh) const;
  Node remap(const Operand& inLow, const Operand& inHigh, const Operand& outLow,
             const Operand& outHigh) const;
  Node remapClamp(const Operand& inLow, const Operand& inHigh) const;
  Node remapClamp(const Operand& inLow, const Operand& inHigh, const Operand& outLow,
                  const Operand& outHigh) const;
  Node select(const Operand& ifTrue, const Operand& ifFalse) const;
  // As in TSL, these three put this node last: `t.mix(a, b)` is `mix(a, b, t)`.
  Node mix(const Operand& a, const Operand& b) const;
  Node step(const Operand& edge) const;
  Node smoothstep(const Operand& low, const Operand& high) const;

  // Variables and statements: flow.hpp has the rules.
  /// A new variable that starts with this value. Outside any Fn it is `toConst`.
  Node toVar(std::string_view name = {}, Where where = Where::current()) const;
  /// The value as it is now, under a name of its own in the shader.
  Node toConst(std::string_view name = {}, Where where = Where::current()) const;
  void assign(const Operand& value) const;
  void addAssign(const Operand& value) const;
  void subAssign(const Operand& value) const;
  void mulAssign(const Operand& value) const;
  void divAssign(const Operand& value) const;
  void modAssign(const Operand& value) const;
  void bitAndAssign(const Operand& value) const;
  void bitOrAssign(const Operand& value) const;
  void bitXorAssign(const Operand& value) const;
  void shiftLeftAssign(const Operand& value) const;
  void shiftRightAssign(const Operand& value) const;
  void increment(Where where = Where::current()) const;
  void decrement(Where where = Where::current()) const;
  void discard(Where where = Where::current()) const;

  /// `varying`, of resources.hpp.
  Node toVarying(std::string_view name = {}, Where where = Where::current()) const;
  Node toVertexStage(Where where = Where::current()) const;
  /// `compute`, of build.hpp.
  ComputeProgram compute(const Operand& count,
                         std::initializer_list<Node> workgroupSize = {}) const;

 private:
  friend struct graph::Handles;
  static Node ofNumber(double number, bool isBool);
  static void release(const graph::NodeData* data) noexcept;

  const graph::NodeData* data_ = nullptr;
};

/// A node or a number as an argument. It notes where the call is, which an operator cannot do.
/// Take one in a function of your own, and errors name the line that calls that function.
class Operand : public Node {
 public:
  Operand(const Node& node, Where where = Where::current()) : Node(node), where_(where) {}
  Operand(Node&& node, Where where = Where::current())
      : Node(std::move(node)), where_(where), isTemporary_(true) {}
  template <class Number>
    requires std::is_arithmetic_v<Number>
  Operand(Number number, Where where = Where::current()) : Node(number), where_(where) {}

  const Where& where() const { return where_; }

 private:
  friend struct graph::Handles;

  Where where_;
  /// Whether it was made in the argument list itself, in an order that C++ leaves open.
  bool isTemporary_ = false;
};

template <class... Rest>
Node Type::operator()(const Operand& first, Rest&&... rest) const {
  const Operand parts[] = {first, Operand(std::forward<Rest>(rest), first.where())...};
  return construct(parts);
}

/// An array of these values, in the widest of their types.
Node array(const std::vector<Node>& elements, Where where = Where::current());
/// An array of zeros.
Node array(Type element, uint32_t count, Where where = Where::current());
/// A vec3 in linear light, from a colour in sRGB such as 0xff8000.
Node color(uint32_t hex, Where where = Where::current());

inline const Node EPSILON = float_(1e-6);
inline const Node PI = float_(3.141592653589793);
inline const Node TWO_PI = float_(6.283185307179586);
inline const Node HALF_PI = float_(1.5707963267948966);

// Arithmetic is by component, but `mul` with a matrix is the product of linear algebra.
// Integers wrap, x / 0 is x, and a remainder by 0 is 0.
Node add(const Operand& a, const Operand& b);
Node sub(const Operand& a, const Operand& b);
Node mul(const Operand& a, const Operand& b);
Node div(const Operand& a, const Operand& b);
/// As in TSL, floored for floats and truncated for integers.
Node mod(const Operand& a, const Operand& b);
/// Truncated for floats too, as WGSL's `%` is.
Node rem(const Operand& a, const Operand& b);
Node negate(const Operand& x);
Node oneMinus(const Operand& x);
Node reciprocal(const Operand& x);

// Comparisons and logic are by component, and always compute both sides.
Node equal(const Operand& a, const Operand& b);
Node notEqual(const Operand& a, const Operand& b);
Node lessThan(const Operand& a, const Operand& b);
Node lessThanEqual(const Operand& a, const Operand& b);
Node greaterThan(const Operand& a, const Operand& b);
Node greaterThanEqual(const Operand& a, const Operand& b);
Node and_(const Operand& a, const Operand& b);
Node or_(const Operand& a, const Operand& b);
Node xor_(const Operand& a, const Operand& b);
Node not_(const Operand& x);
Node all(const Operand& x);
Node any(const Operand& x);
/// Computes both values, and picks by component for a vector of bools. `If` skips work.
Node select(const Operand& condition, const Operand& ifTrue, const Operand& ifFalse);

// Bits and packing.
Node bitAnd(const Operand& a, const Operand& b);
Node bitOr(const Operand& a, const Operand& b);
Node bitXor(const Operand& a, const Operand& b);
Node bitNot(const Operand& x);
Node shiftLeft(const Operand& x, const Operand& bits);
Node shiftRight(const Operand& x, const Operand& bits);
Node countOneBits(const Operand& x);
Node countLeadingZeros(const Operand& x);
Node countTrailingZeros(const Operand& x);
Node bitcast(const Operand& x, Type type);
Node floatBitsToInt(const Operand& x);
Node floatBitsToUint(const Operand& x);
Node intBitsToFloat(const Operand& x);
Node uintBitsToFloat(const Operand& x);
Node packSnorm2x16(const Operand& x);
Node packUnorm2x16(const Operand& x);
Node packHalf2x16(const Operand& x);
Node packSnorm4x8(const Operand& x);
Node packUnorm4x8(const Operand& x);
Node unpackSnorm2x16(const Operand& x);
Node unpackUnorm2x16(const Operand& x);
Node unpackHalf2x16(const Operand& x);
Node unpackSnorm4x8(const Operand& x);
Node unpackUnorm4x8(const Operand& x);

// Angles and powers.
Node radians(const Operand& x);
Node degrees(const Operand& x);
Node sin(const Operand& x);
Node cos(const Operand& x);
Node tan(const Operand& x);
Node asin(const Operand& x);
Node acos(const Operand& x);
Node atan(const Operand& x);
Node atan(const Operand& y, const Operand& x);
Node sinh(const Operand& x);
Node cosh(const Operand& x);
Node tanh(const Operand& x);
Node asinh(const Operand& x);
Node acosh(const Operand& x);
Node atanh(const Operand& x);
Node exp(const Operand& x);
Node exp2(const Operand& x);
Node log(const Operand& x);
Node log2(const Operand& x);
Node pow(const Operand& x, const Operand& exponent);
Node pow2(const Operand& x);
Node pow3(const Operand& x);
Node pow4(const Operand& x);
Node sqrt(const Operand& x);
Node inverseSqrt(const Operand& x);
Node cbrt(const Operand& x);

// Rounding, ranges and blends.
Node abs(const Operand& x);
Node sign(const Operand& x);
Node floor(const Operand& x);
Node ceil(const Operand& x);
/// A half goes to the even neighbour.
Node round(const Operand& x);
Node trunc(const Operand& x);
Node fract(const Operand& x);
Node min(const Operand& a, const Operand& b);
Node max(const Operand& a, const Operand& b);
Node clamp(const Operand& x, const Operand& low = 0, const Operand& high = 1);
Node saturate(const Operand& x);
/// abs(a - b)
Node difference(const Operand& a, const Operand& b);
Node mix(const Operand& a, const Operand& b, const Operand& t);
Node step(const Operand& edge, const Operand& x);
Node smoothstep(const Operand& low, const Operand& high, const Operand& x);
Node remap(const Operand& x, const Operand& inLow, const Operand& inHigh, const Operand& outLow = 0,
           const Operand& outHigh = 1);
Node remapClamp(const Operand& x, const Operand& inLow, const Operand& inHigh,
                const Operand& outLow = 0, const Operand& outHigh = 1);
/// TSL's hash of a vec2, from 0 to 1. It is built on `sin`, so drivers differ.
Node rand(const Operand& uv);

// Geometry and matrices.
Node length(const Operand& x);
Node lengthSq(const Operand& x);
Node distance(const Operand& a, const Operand& b);
Node dot(const Operand& a, const Operand& b);
Node cross(const Operand& a, const Operand& b);
Node normalize(const Operand& x);
Node reflect(const Operand& incident, const Operand& normal);
Node refract(const Operand& incident, const Operand& normal, const Operand& eta);
Node faceForward(const Operand& normal, const Operand& incident, const Operand& reference);
/// The normalised product of a mat4 and a direction, in the order given.
Node transformDirection(const Operand& a, const Operand& b);
Node transpose(const Operand& x);
Node determinant(const Operand& x);
Node inverse(const Operand& x);

// Derivatives, in the fragment stage. As in TSL, `dFdy` is positive for a value that rises up the
// picture, although `fragCoord.y()` rises down it.
Node dFdx(const Operand& x);
Node dFdy(const Operand& x);
Node fwidth(const Operand& x);

// clang-format off
// add, mul, min and max take any number of operands.
#define MATIZ_VARIADIC(name)                                                          \
  template <class... Rest>                                                            \
  Node name(const Operand& a, const Operand& b, const Operand& c, Rest&&... rest) {   \
    return name(Operand(name(a, b), a.where()), c, std::forward<Rest>(rest)...);      \
  }
MATIZ_VARIADIC(add) MATIZ_VARIADIC(mul) MATIZ_VARIADIC(min) MATIZ_VARIADIC(max)
#undef MATIZ_VARIADIC

#define MATIZ_OPERATOR(symbol, name) \
  inline Node operator symbol(const Operand& a, const Operand& b) { return name(a, b); }
MATIZ_OPERATOR(+, add) MATIZ_OPERATOR(-, sub) MATIZ_OPERATOR(*, mul) MATIZ_OPERATOR(/, div)
MATIZ_OPERATOR(%, mod) MATIZ_OPERATOR(==, equal) MATIZ_OPERATOR(!=, notEqual)
MATIZ_OPERATOR(<, lessThan) MATIZ_OPERATOR(<=, lessThanEqual)
MATIZ_OPERATOR(>, greaterThan) MATIZ_OPERATOR(>=, greaterThanEqual)
MATIZ_OPERATOR(&&, and_) MATIZ_OPERATOR(||, or_)
MATIZ_OPERATOR(&, bitAnd) MATIZ_OPERATOR(|, bitOr) MATIZ_OPERATOR(^, bitXor)
MATIZ_OPERATOR(<<, shiftLeft) MATIZ_OPERATOR(>>, shiftRight)
#undef MATIZ_OPERATOR
inline Node operator-(const Operand& x) { return negate(x); }
inline Node operator!(const Operand& x) { return not_(x); }
inline Node operator~(const Operand& x) { return bitNot(x); }

// These change a variable of the shader, as `addAssign` does.
#define MATIZ_OPERATOR(symbol, name) \
  inline void operator symbol(const Node& variable, const Operand& value) { variable.name(value); }
MATIZ_OPERATOR(+=, addAssign) MATIZ_OPERATOR(-=, subAssign) MATIZ_OPERATOR(*=, mulAssign)
MATIZ_OPERATOR(/=, divAssign) MATIZ_OPERATOR(%=, modAssign) MATIZ_OPERATOR(&=, bitAndAssign)
MATIZ_OPERATOR(|=, bitOrAssign) MATIZ_OPERATOR(^=, bitXorAssign)
MATIZ_OPERATOR(<<=, shiftLeftAssign) MATIZ_OPERATOR(>>=, shiftRightAssign)
#undef MATIZ_OPERATOR
// clang-format on

}  // namespace matiz::tsl
