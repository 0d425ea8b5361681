#include "graph/values.hpp"

namespace matiz::graph {
namespace {

std::unique_ptr<Detail> optionalName(std::string_view name, const Where& where) {
  if (name.empty()) return nullptr;
  checkName(name, where);
  return std::make_unique<Detail>(name);
}

void update(const Node& variable, Node (*operation)(const Operand&, const Operand&),
            const Operand& value) {
  store(variable, operation({variable, value.where()}, value), value.where());
}

}  // namespace
}  // namespace matiz::graph

namespace matiz::tsl {

Node Node::toConst(std::string_view name, Where where) const {
  using namespace graph;
  Node value = settle(read(*this, where), where);
  checkValueType(value.type(), where);
  return make(
      {.op = Op::Let, .type = value.type(), .where = where, .detail = optionalName(name, where)},
      {&value, 1});
}

Node Node::toVar(std::string_view name, Where where) const {
  using namespace graph;
  if (OpenBlock::recording() == nullptr) return toConst(name, where);
  Node value = settle(read(*this, where), where);
  checkValueType(value.type(), where);
  Node variable = record({.op = Op::Variable,
                          .type = value.type(),
                          .where = where,
                          .detail = optionalName(name, where)},
                         {&value, 1});
  // It is each Load that has a time: the address is the same whenever it is taken.
  NodeData& data = edit(variable);
  data.immediate = std::exchange(data.time, 0);
  data.flags = (data.flags & kHasDetail) | kAddress | kMutable;
  return variable;
}

Node Var(const Operand& value, std::string_view name) {
  return value.toVar(name, value.where());
}

Node Const(const Operand& value, std::string_view name) {
  return value.toConst(name, value.where());
}

void Node::assign(const Operand& value) const {
  graph::store(*this, graph::read(value), value.where());
}

void Node::increment(Where where) const {
  addAssign({1, where});
}

void Node::decrement(Where where) const {
  subAssign({1, where});
}

// clang-format off
#define MATIZ_COMPOUND(name) \
  void Node::name##Assign(const Operand& value) const { graph::update(*this, tsl::name, value); }
MATIZ_COMPOUND(add) MATIZ_COMPOUND(sub) MATIZ_COMPOUND(mul) MATIZ_COMPOUND(div) MATIZ_COMPOUND(mod)
MATIZ_COMPOUND(bitAnd) MATIZ_COMPOUND(bitOr) MATIZ_COMPOUND(bitXor)
MATIZ_COMPOUND(shiftLeft) MATIZ_COMPOUND(shiftRight)
#undef MATIZ_COMPOUND
// clang-format on

}  // namespace matiz::tsl
