#include "graph/values.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "ir/typing.hpp"

namespace matiz::graph {
namespace {

bool isNumber(const Node& node) {
  return dataOf(node).kind == Kind::Number;
}

/// An int becomes a uint, and either a float.
bool widens(ScalarKind from, ScalarKind to) {
  return from == to || (from != ScalarKind::Bool && from < to);
}

/// The kind of the row's generic type.
ScalarKind genericKind(const ir::OpInfo& row, std::span<const Node> values) {
  const std::string_view pattern = row.operandPattern();
  std::optional<ScalarKind> kind;
  for (size_t i = 0; i < values.size(); ++i) {
    if (isNumber(values[i]) || pattern[i] == 'U' || pattern[i] == 'b') continue;
    kind = std::max(kind.value_or(ScalarKind::Bool), shapeOf(values[i]).scalar);
  }
  if (row.kinds == "f" && kind != ScalarKind::Bool) return ScalarKind::Float;
  if (kind) return *kind;
  if (row.kinds.find('f') != std::string_view::npos) return ScalarKind::Float;
  return row.kinds == "b" ? ScalarKind::Bool : ScalarKind::Int;
}

ScalarKind kindOfLetter(char letter, ScalarKind generic) {
  switch (letter) {
    case 'U':
    case 'u': return ScalarKind::Uint;
    case '2':
    case '4': return ScalarKind::Float;
    case 'b': return ScalarKind::Bool;
    default: return generic;
  }
}

}  // namespace

Node read(const Node& node, const Where& where) {
  if (node.empty()) throw errorAt(where, "this uses a Node that is empty");
  const NodeData& data = dataOf(node);
  if (data.type == tsl::void_) {
    throw errorWithNote(where, "this uses the result of an Fn that gives nothing", data.where,
                        "it is called here");
  }
  if (data.has(kAddress) && !isFixed(data.type)) checkValueType(data.type, where);
  if (!data.has(kMutable)) return node;
  if (data.is(Op::Swizzle)) {
    return swizzled(read(data.operands()[0], where), ir::Swizzle::unpack(data.immediate), where);
  }
  noteAccess(&rootOf(data), false);
  Node address[] = {node};
  return recordOrMake({.op = Op::Load, .type = data.type, .where = where}, address);
}

std::vector<Node> readEach(std::span<const Node> nodes, const Where& where) {
  std::vector<Node> values;
  values.reserve(nodes.size());
  for (const Node& node : nodes) values.push_back(read(node, where));
  return values;
}

void checkOrder(std::span<const Operand> arguments) {
  if (const OpenBlock* block = OpenBlock::innermost(); block == nullptr || block->unsettled == 0) {
    return;
  }
  std::vector<const Operand*> addresses;
  addresses.reserve(arguments.size());
  for (const Operand& argument : arguments) addresses.push_back(&argument);
  checkOrder(addresses);
}

bool fits(double number, ScalarKind kind) {
  const bool isWhole = std::trunc(number) == number;
  switch (kind) {
    case ScalarKind::Bool: return number == 0 || number == 1;
    case ScalarKind::Int: return isWhole && number >= INT32_MIN && number <= INT32_MAX;
    case ScalarKind::Uint: return isWhole && number >= 0 && number <= UINT32_MAX;
    default: return std::abs(number) <= std::numeric_limits<float>::max();
  }
}

Node settle(Node value, const Where& where) {
  if (!isNumber(value)) return value;
  return makeConstant(tsl::float_, dataOf(convert(value, ScalarKind::Float, where)).scalars());
}

Node convert(Node value, ScalarKind kind, const Where& where) {
  const NodeData& data = dataOf(value);
  const ir::Type& from = shapeOf(data.type);
  if (data.kind == Kind::Number && !fits(data.scalars()[0], kind)) {
    throw errorAt(where, "{} does not fit the type {}{}", data.scalars()[0],
                  vectorOf(kind, 1).name(),
                  kind == ScalarKind::Float ? "" : "; convert the node beside it, as by toFloat()");
  }
  if (from.scalar == kind) return value;
  const Type type = vectorOf(kind, from.width);
  if (data.isLiteral()) {
    std::array<double, 4> scalars{};
    const bool isRounded = data.kind == Kind::Constant && from.scalar == ScalarKind::Float;
    std::ranges::transform(data.scalars(), scalars.begin(), [&](double scalar) {
      return isRounded ? static_cast<float>(scalar) : scalar;
    });
    if (std::ranges::all_of(scalars, [&](double scalar) { return fits(scalar, kind); })) {
      return makeConstant(type, std::span(scalars).first(from.width));
    }
  }
  return make({.op = Op::Convert, .type = type, .where = where}, {&value, 1});
}

Node spread(Node scalar, uint32_t width, const Where& where) {
  const ir::Type& from = shapeOf(scalar);
  if (from.width == width) return scalar;
  const Type type = vectorOf(from.scalar, width);
  if (const NodeData& data = dataOf(scalar); data.isLiteral()) {
    std::array<double, 4> scalars{};
    scalars.fill(data.scalars()[0]);
    return makeConstant(type, std::span(scalars).first(width));
  }
  return make({.op = Op::Construct, .type = type, .where = where}, {&scalar, 1});
}

Node coerce(Node value, Type type, std::string_view what, const Where& where) {
  if (value.type() == type) return settle(std::move(value), where);
  const ir::Type& from = shapeOf(value);
  const ir::Type& to = shapeOf(type);
  if (!from.isScalarOrVector() || !to.isScalarOrVector() ||
      (from.width != 1 && from.width != to.width) ||
      (!isNumber(value) && !widens(from.scalar, to.scalar))) {
    throw errorAt(where, "{} needs {}, not {}", what, type.name(), value.type().name());
  }
  return spread(convert(std::move(value), to.scalar, where), to.width, where);
}

Node asIntegers(Node value, uint32_t width, std::string_view what, const Where& where) {
  const bool isUnsigned = shapeOf(value).scalar == ScalarKind::Uint;
  const Type type = vectorOf(isUnsigned ? ScalarKind::Uint : ScalarKind::Int, width);
  return coerce(std::move(value), type, what, where);
}

Type widest(std::span<const Node> values, std::string_view what, const Where& where) {
  std::optional<Type> type;
  for (const Node& value : values) {
    if (isNumber(value) || type == value.type()) continue;
    const ir::Type& a = shapeOf(type.value_or(value.type()));
    const ir::Type& b = shapeOf(value);
    if (!type) {
      type = value.type();
    } else if (a.isScalarOrVector() && b.isScalarOrVector() &&
               (a.width == b.width || a.width == 1 || b.width == 1) &&
               (widens(a.scalar, b.scalar) || widens(b.scalar, a.scalar))) {
      type = vectorOf(std::max(a.scalar, b.scalar), std::max(a.width, b.width));
    } else {
      throw mismatch(values, what, where);
    }
  }
  return type.value_or(tsl::float_);
}

Error mismatch(std::span<const Node> values, std::string_view what, const Where& where) {
  constexpr size_t kMostShown = 16;
  std::string list;
  for (size_t i = 0; i < std::min(values.size(), kMostShown); ++i) {
    if (i > 0) list += i + 1 == values.size() ? " and " : ", ";
    const NodeData& data = dataOf(values[i]);
    list += data.kind == Kind::Number ? fmt::format("{}", data.scalars()[0]) : data.type.name();
  }
  return errorAt(where, "{} cannot take {}{}", what, list,
                 values.size() > kMostShown ? " and more" : "");
}

Node operate(Op op, std::span<Node> values, std::string_view what, const Where& where) {
  const ir::OpInfo& row = ir::info(op);
  const std::string_view pattern = row.operandPattern();
  const ScalarKind generic = pattern.empty() ? ScalarKind::Float : genericKind(row, values);
  uint32_t width = 1;
  for (const Node& value : values) width = std::max(width, shapeOf(value).width);

  std::array<ir::TypeId, 4> types;
  for (size_t i = 0; i < values.size(); ++i) {
    const char letter = pattern.empty() ? 'S' : pattern[i];
    const ScalarKind kind = kindOfLetter(letter, generic);
    const ir::Type& shape = shapeOf(values[i]);
    if (!isFixed(values[i].type()) || (!isNumber(values[i]) && !widens(shape.scalar, kind))) {
      throw mismatch(values, what, where);
    }
    const bool spreads = shape.width == 1 && letter != 'S' && letter != 'b' && letter != 'u';
    types[i] = shape.isScalarOrVector() ? ir::vectorType(kind, spreads ? width : shape.width)
                                        : Handles::id(values[i].type());
  }
  const ir::TypeId type = ir::resultType(fixedTypes(), op, std::span(types).first(values.size()));
  if (!type) throw mismatch(values, what, where);

  for (size_t i = 0; i < values.size(); ++i) {
    values[i] = convert(std::move(values[i]), fixedTypes()[types[i]].scalar, where);
    // ir::Builder spreads the others, which saves a node here.
    if (!pattern.empty() && (pattern[i] == 'V' || pattern[i] == '3')) {
      values[i] = spread(std::move(values[i]), width, where);
    }
  }
  return make({.op = op, .type = typeOf(type), .where = where}, values);
}

Node swizzled(Node vector, ir::Swizzle swizzle, const Where& where) {
  const NodeData& data = dataOf(vector);
  const ir::Type& shape = shapeOf(data.type);
  if (swizzle == ir::Swizzle::first(shape.width)) return vector;
  if (shape.width == 1) return spread(settle(read(vector, where), where), swizzle.size(), where);
  if (data.is(Op::Swizzle)) {
    const ir::Swizzle inner = ir::Swizzle::unpack(data.immediate);
    ir::Swizzle both;
    for (uint32_t i = 0; i < swizzle.size(); ++i) both.append(inner[swizzle[i]]);
    return swizzled(data.operands()[0], both, where);
  }
  return make({.op = Op::Swizzle,
               .type = vectorOf(shape.scalar, swizzle.size()),
               .immediate = swizzle.pack(),
               .flags = static_cast<Flags>(data.has(kMutable) ? kAddress | kMutable : 0),
               .where = where},
              {&vector, 1});
}

void store(const Node& variable, Node value, const Where& where) {
  OpenBlock::require("an assignment", where);
  if (variable.empty()) throw errorAt(where, "this assigns to a Node that is empty");
  const NodeData& target = dataOf(variable);
  if (!target.has(kMutable)) {
    throw errorAt(where, "{}",
                  target.has(kAddress)
                      ? "this is read-only; toVar() makes a variable of it"
                      : "only a variable can be assigned to; toVar() inside an Fn makes one");
  }
  checkValueType(target.type, where);
  const ir::Swizzle swizzle = ir::Swizzle::unpack(target.is(Op::Swizzle) ? target.immediate : 0);
  if (swizzle.repeats()) {
    throw errorAt(where, "'{}' names a component twice, and cannot be assigned to",
                  swizzle.letters());
  }
  Node operands[] = {swizzle.empty() ? variable : target.operands()[0],
                     coerce(std::move(value), target.type, "the assignment", where)};
  record({.op = Op::Store, .immediate = swizzle.pack(), .where = where}, operands);
  noteAccess(&rootOf(target), true);
}

}  // namespace matiz::graph
