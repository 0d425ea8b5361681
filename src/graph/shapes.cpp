// Joining values into vectors, matrices, arrays and structs, and taking them apart.

#include <algorithm>
#include <cmath>

#include "base/srgb.hpp"
#include "base/suggest.hpp"
#include "graph/values.hpp"

namespace matiz::graph {
namespace {

/// Of parts that have the right kinds and sizes. Constants give a constant.
Node join(Type type, std::span<Node> parts, const Where& where) {
  if (!std::ranges::all_of(parts, [](const Node& part) { return dataOf(part).isLiteral(); })) {
    return make({.op = Op::Construct, .type = type, .where = where}, parts);
  }
  std::vector<double> scalars;
  for (const Node& part : parts) {
    scalars.insert(scalars.end(), dataOf(part).scalars().begin(), dataOf(part).scalars().end());
  }
  return makeConstant(type, scalars);
}

/// Gives nothing where the parts do not make the type; so do the next two.
Node constructVector(Type type, std::span<Node> parts, const Where& where) {
  const ir::Type& shape = shapeOf(type);
  uint32_t components = 0;
  for (const Node& part : parts) {
    if (!shapeOf(part).isScalarOrVector()) return {};
    components += shapeOf(part).width;
  }
  if (parts.size() == 1 && (components == 1 || components >= shape.width)) {
    Node part = std::move(parts[0]);
    if (components > 1) part = swizzled(std::move(part), ir::Swizzle::first(shape.width), where);
    return settle(spread(convert(std::move(part), shape.scalar, where), shape.width, where), where);
  }
  if (components != shape.width) return {};
  for (Node& part : parts) part = convert(std::move(part), shape.scalar, where);
  return join(type, parts, where);
}

Node constructMatrix(Type type, std::span<Node> parts, const Where& where) {
  const uint32_t side = type.size();
  const auto areAll = [&](size_t count, uint32_t width) {
    return parts.size() == count && std::ranges::all_of(parts, [&](const Node& part) {
             return shapeOf(part).isScalarOrVector() && shapeOf(part).width == width;
           });
  };
  if (areAll(side, side) || areAll(side * side, 1)) {
    for (Node& part : parts) part = convert(std::move(part), ScalarKind::Float, where);
    return join(type, parts, where);
  }
  std::vector<Node> pieces;
  if (areAll(1, 1)) {
    pieces.assign(side * side, Node(0));
    const Node diagonal = convert(parts[0], ScalarKind::Float, where);
    for (uint32_t i = 0; i < side; ++i) pieces[(i * side) + i] = diagonal;
    return join(type, pieces, where);
  }
  if (parts.size() != 1 || shapeOf(parts[0]).kind != TypeKind::Matrix) return {};
  if (parts[0].type().size() <= side) return parts[0].type() == type ? parts[0] : Node();
  pieces.reserve(side);
  for (uint32_t i = 0; i < side; ++i) {
    pieces.push_back(swizzled(parts[0].element({i, where}), ir::Swizzle::first(side), where));
  }
  return join(type, pieces, where);
}

Node constructAggregate(Type type, std::span<Node> parts, const Where& where) {
  const ir::Type& shape = shapeOf(type);
  if (parts.size() == 1 && parts[0].type() == type) return parts[0];
  if (parts.size() != std::max<size_t>(shape.count, shape.members.size())) return {};
  for (size_t i = 0; i < parts.size(); ++i) {
    const bool isArray = shape.kind == TypeKind::Array;
    parts[i] = coerce(std::move(parts[i]), typeOf(isArray ? shape.element : shape.members[i].type),
                      isArray ? "an element" : shape.members[i].name, where);
  }
  return join(type, parts, where);
}

Node constructFrom(Type type, std::span<Node> parts, const Where& where) {
  checkValueType(type, where);
  const ir::Type& shape = shapeOf(type);
  Node made = shape.isScalarOrVector()         ? constructVector(type, parts, where)
              : shape.kind == TypeKind::Matrix ? constructMatrix(type, parts, where)
                                               : constructAggregate(type, parts, where);
  if (made.empty()) throw mismatch(parts, type.name() + "()", where);
  return made;
}

/// `whole` as the base of a Member or an Index, which of an address give an address.
Node baseOf(const Node& whole, const Where& where) {
  const bool isAddress = !whole.empty() && dataOf(whole).has(kAddress);
  return isAddress && !dataOf(whole).is(Op::Swizzle) ? whole : read(whole, where);
}

/// An address is written out anew at each use. An index that is one is loaded first, or a chain of
/// look-ups would be a single address as long as the chain.
Node indexOf(const Operand& index) {
  Node value = asIntegers(read(index), 1, "an index", index.where());
  if (!dataOf(value).has(kAddress) || dataOf(value).kind != Kind::Operation) return value;
  return make({.op = Op::Load, .type = value.type(), .where = index.where()}, {&value, 1});
}

Flags partFlags(const Node& base) {
  return dataOf(base).flags & (kAddress | kMutable);
}

}  // namespace
}  // namespace matiz::graph

namespace matiz::tsl {

Node Type::operator()(Where where) const {
  graph::checkValueType(*this, where);
  return graph::makeConstant(*this, std::vector<double>(graph::factsOf(*this).scalars));
}

Node Type::from(std::span<const Node> parts, Where where) const {
  if (parts.empty()) return (*this)(where);
  std::vector<Node> values = graph::readEach(parts, where);
  return graph::constructFrom(*this, values, where);
}

Node Type::construct(std::span<const Operand> parts) const {
  graph::checkOrder(parts);
  std::vector<Node> values;
  values.reserve(parts.size());
  for (const Operand& part : parts) values.push_back(graph::read(part));
  return graph::constructFrom(*this, values, parts[0].where());
}

Node array(const std::vector<Node>& elements, Where where) {
  std::vector<Node> values = graph::readEach(elements, where);
  const Type element = graph::widest(values, "array()", where);
  return graph::constructFrom(arrayOf(element, static_cast<uint32_t>(values.size()), where), values,
                              where);
}

Node array(Type element, uint32_t count, Where where) {
  return arrayOf(element, count, where)(where);
}

Node color(uint32_t hex, Where where) {
  if (hex > 0xFFFFFF) throw graph::errorAt(where, "{:#x} is more than 0xRRGGBB", hex);
  const auto linear = [&](int shift) { return linearFromSrgb((hex >> shift & 0xFF) / 255.0); };
  return graph::makeConstant(vec3, std::array{linear(16), linear(8), linear(0)});
}

Node Node::swizzle(std::string_view letters, Where where) const {
  using namespace graph;
  Node vector = !empty() && data_->has(kMutable) ? *this : read(*this, where);
  const ir::Type& shape = shapeOf(vector);
  for (const std::string_view set : {"xyzw", "rgba", "stpq"}) {
    const std::string_view own = set.substr(0, shape.isScalarOrVector() ? shape.width : 0);
    if (letters.empty() || letters.size() > 4) break;
    if (letters.find_first_not_of(own) != std::string_view::npos) continue;
    ir::Swizzle components;
    for (const char letter : letters) components.append(static_cast<uint32_t>(own.find(letter)));
    return swizzled(std::move(vector), components, where);
  }
  throw errorAt(where, "{} has no swizzle '{}'", type().name(), letters);
}

Node Node::element(const Operand& index) const {
  using namespace graph;
  const Where& where = index.where();
  Node operands[] = {baseOf(*this, where), indexOf(index)};
  const ir::Type& shape = shapeOf(operands[0]);
  if (shape.count == 0 && shape.kind != TypeKind::Array) {
    throw errorAt(where, "{} has no elements", type().name());
  }
  if (const NodeData& position = dataOf(operands[1]); position.isLiteral()) {
    const double i = position.scalars()[0];
    if (i < 0 || (shape.count != 0 && i >= shape.count)) {
      throw errorAt(where, "{} has no element {}", type().name(), i);
    }
  }
  return make({.op = Op::Index,
               .type = typeOf(shape.element),
               .flags = partFlags(operands[0]),
               .where = where},
              operands);
}

Node Node::operator[](const Operand& index) const {
  return element(index);
}

Node Node::get(std::string_view member, Where where) const {
  using namespace graph;
  Node base = baseOf(*this, where);
  const std::vector<ir::Member>& members = shapeOf(base).members;
  const auto match = std::ranges::find(members, member, &ir::Member::name);
  if (match == members.end()) {
    std::vector<std::string_view> names;
    names.reserve(members.size());
    for (const ir::Member& known : members) names.push_back(known.name);
    throw errorAt(where, "{} has no member '{}'{}", type().name(), member,
                  didYouMean(member, names));
  }
  return make({.op = Op::Member,
               .type = typeOf(match->type),
               .immediate = static_cast<uint32_t>(match - members.begin()),
               .flags = partFlags(base),
               .where = where},
              {&base, 1});
}

// clang-format off
#define MATIZ_CONVERSION(name, type) \
  Node Node::name(Where where) const { return type(Operand(*this, where)); }
MATIZ_CONVERSION(toFloat, float_) MATIZ_CONVERSION(toVec2, vec2)
MATIZ_CONVERSION(toVec3, vec3)    MATIZ_CONVERSION(toVec4, vec4)
MATIZ_CONVERSION(toInt, int_)     MATIZ_CONVERSION(toIVec2, ivec2)
MATIZ_CONVERSION(toIVec3, ivec3)  MATIZ_CONVERSION(toIVec4, ivec4)
MATIZ_CONVERSION(toUint, uint_)   MATIZ_CONVERSION(toUVec2, uvec2)
MATIZ_CONVERSION(toUVec3, uvec3)  MATIZ_CONVERSION(toUVec4, uvec4)
MATIZ_CONVERSION(toBool, bool_)   MATIZ_CONVERSION(toBVec2, bvec2)
MATIZ_CONVERSION(toBVec3, bvec3)  MATIZ_CONVERSION(toBVec4, bvec4)
MATIZ_CONVERSION(toMat2, mat2)    MATIZ_CONVERSION(toMat3, mat3)
MATIZ_CONVERSION(toMat4, mat4)
#undef MATIZ_CONVERSION
// clang-format on

}  // namespace matiz::tsl
