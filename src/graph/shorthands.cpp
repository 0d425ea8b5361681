#include "graph/shorthands.hpp"

#include <numbers>

#include "graph/values.hpp"

namespace matiz::graph {
namespace {

using Given = std::span<const Node>;

struct ShorthandRow {
  std::string_view name;
  bool takesIntegers;
  Node (*expand)(Given);
};

Node remapped(Given x, bool clamps) {
  const Node t = (x[0] - x[1]) / (x[2] - x[1]);
  return (clamps ? t.saturate() : t) * (x[4] - x[3]) + x[3];
}

Node hashed(Given x) {
  return tsl::fract(tsl::sin(x[0].dot(tsl::vec2(12.9898, 78.233)) % std::numbers::pi) * 43758.5453);
}

Node transformedDirection(Given x) {
  const auto widened = [](const Node& v) { return v.type() == tsl::mat4 ? v : tsl::vec4(v, 0); };
  return (widened(x[0]) * widened(x[1])).xyz().normalize();
}

constexpr ShorthandRow kShorthands[] = {
    {"oneMinus()", true, [](Given x) { return 1 - x[0]; }},
    {"reciprocal()", false, [](Given x) { return 1 / x[0]; }},
    {"pow2()", true, [](Given x) { return x[0] * x[0]; }},
    {"pow3()", true, [](Given x) { return x[0] * x[0] * x[0]; }},
    {"pow4()", true, [](Given x) { return x[0].pow2().pow2(); }},
    {"cbrt()", false, [](Given x) { return x[0].sign() * x[0].abs().pow(1.0 / 3); }},
    {"difference()", true, [](Given x) { return (x[0] - x[1]).abs(); }},
    {"remap()", false, [](Given x) { return remapped(x, false); }},
    {"remapClamp()", false, [](Given x) { return remapped(x, true); }},
    {"lengthSq()", true,
     [](Given x) { return x[0].type().size() == 1 ? x[0] * x[0] : x[0].dot(x[0]); }},
    {"rand()", false, hashed},
    {"transformDirection()", false, transformedDirection},
};

/// A row, found by its name while compiling.
struct ShorthandId {
  consteval ShorthandId(const char* name) {
    while (kShorthands[index].name != name) ++index;
  }
  uint32_t index = 0;
};

Node makeShorthand(ShorthandId id, Type type, std::span<Node> values, const Where& where) {
  return make({.kind = Kind::Shorthand, .type = type, .immediate = id.index, .where = where},
              values);
}

/// Converts `values` to one kind of number, and gives their widest type.
Type unify(ShorthandId id, std::span<Node> values, const Where& where) {
  const ShorthandRow& row = kShorthands[id.index];
  const ir::Type& shape = shapeOf(widest(values, row.name, where));
  if (!shape.isScalarOrVector() || shape.scalar == ScalarKind::Bool) {
    throw mismatch(values, row.name, where);
  }
  const ScalarKind kind = row.takesIntegers ? shape.scalar : ScalarKind::Float;
  for (Node& value : values) value = convert(std::move(value), kind, where);
  return vectorOf(kind, shape.width);
}

template <class... Rest>
Node byComponent(ShorthandId id, const Operand& first, const Rest&... rest) {
  auto values = readAll(first, rest...);
  const Type type = unify(id, values, first.where());
  return makeShorthand(id, type, values, first.where());
}

}  // namespace

std::string_view shorthandName(const NodeData& shorthand) {
  const std::string_view name = kShorthands[shorthand.immediate].name;
  return name.substr(0, name.find('('));
}

Node expandShorthand(const NodeData& shorthand) {
  return kShorthands[shorthand.immediate].expand(shorthand.operands());
}

}  // namespace matiz::graph

namespace matiz::tsl {

// clang-format off
Node oneMinus(const Operand& x) { return graph::byComponent("oneMinus()", x); }
Node reciprocal(const Operand& x) { return graph::byComponent("reciprocal()", x); }
Node pow2(const Operand& x) { return graph::byComponent("pow2()", x); }
Node pow3(const Operand& x) { return graph::byComponent("pow3()", x); }
Node pow4(const Operand& x) { return graph::byComponent("pow4()", x); }
Node cbrt(const Operand& x) { return graph::byComponent("cbrt()", x); }
// clang-format on

Node difference(const Operand& a, const Operand& b) {
  return graph::byComponent("difference()", a, b);
}

Node remap(const Operand& x, const Operand& inLow, const Operand& inHigh, const Operand& outLow,
           const Operand& outHigh) {
  return graph::byComponent("remap()", x, inLow, inHigh, outLow, outHigh);
}

Node remapClamp(const Operand& x, const Operand& inLow, const Operand& inHigh,
                const Operand& outLow, const Operand& outHigh) {
  return graph::byComponent("remapClamp()", x, inLow, inHigh, outLow, outHigh);
}

Node lengthSq(const Operand& x) {
  auto values = graph::readAll(x);
  const Type type = graph::unify("lengthSq()", values, x.where());
  return graph::makeShorthand("lengthSq()", type.element(), values, x.where());
}

Node rand(const Operand& uv) {
  Node values[] = {vec2(uv)};
  return graph::makeShorthand("rand()", float_, values, uv.where());
}

Node transformDirection(const Operand& a, const Operand& b) {
  auto values = graph::readAll(a, b);
  const size_t matrix = values[0].type() == mat4 ? 0 : 1;
  Node& direction = values[1 - matrix];
  if (values[matrix].type() != mat4 || (direction.type() != vec3 && direction.type() != vec4)) {
    throw graph::mismatch(values, "transformDirection()", a.where());
  }
  direction = direction.xyz(a.where());
  return graph::makeShorthand("transformDirection()", vec3, values, a.where());
}

}  // namespace matiz::tsl
