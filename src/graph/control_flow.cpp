// If, Switch, Loop and their jumps.

#include <algorithm>
#include <array>

#include "graph/values.hpp"

namespace matiz::graph {
namespace {

template <class Body>
Node recordBlock(OpenBlock::Role role, const Where& where, const Body& body) {
  OpenBlock block(role, where);
  body();
  return block.finish();
}

Node readCondition(const Operand& condition, std::string_view what) {
  Node value = coerce(read(condition), tsl::bool_, what, condition.where());
  checkScope(value, condition.where());
  return value;
}

Node recordIf(Node condition, const tsl::Statements& body, const Where& where) {
  Node operands[] = {std::move(condition), recordBlock(OpenBlock::Role::Branch, where, body),
                     recordBlock(OpenBlock::Role::Branch, where, [] {})};
  return record({.op = Op::If, .where = where}, operands);
}

Error strayPart(std::string_view what, const Where& where) {
  return errorAt(where, "{} must directly follow the part before it, and cannot follow the last",
                 what);
}

/// Removes and gives what was recorded after `statement`: the reads of the chain's next condition.
std::vector<Node> takeAfter(const Node& statement, std::string_view what, const Where& where) {
  std::vector<Node>& all = OpenBlock::require(what, where).statements;
  const auto last = std::find_if(all.rbegin(), all.rend(),
                                 [](const Node& node) { return node.type() == tsl::void_; });
  if (last == all.rend() || !last->is(statement)) throw strayPart(what, where);
  std::vector<Node> taken(last.base(), all.end());
  all.erase(last.base(), all.end());
  return taken;
}

void checkFollows(const Node& statement, std::string_view what, const Where& where) {
  const std::vector<Node>& all = OpenBlock::require(what, where).statements;
  if (all.empty() || !all.back().is(statement)) throw strayPart(what, where);
}

void setElse(const Node& branch, Node block) {
  const_cast<Node&>(dataOf(branch).operands()[ir::kElse + 1]) = std::move(block);
}

void checkLabel(const NodeData& switchNode, std::span<const Node> earlier, const Node& label,
                const Where& where) {
  if (!dataOf(label).isLiteral()) throw errorAt(where, "the label of a Case must be a constant");
  const double value = dataOf(label).scalars()[0];
  const auto isSame = [&](const Node& other) {
    return dataOf(other).isLiteral() && dataOf(other).scalars()[0] == value;
  };
  if (std::ranges::any_of(switchNode.operands().subspan(1), isSame) ||
      std::ranges::any_of(earlier, isSame)) {
    throw errorAt(where, "the Switch already has a case {}", value);
  }
}

/// Replaces `statement` by a Switch with one more case.
Node addCase(const Node& statement, std::span<const Node> labels, const tsl::Statements& body,
             const Where& where) {
  const std::string_view what = labels.empty() ? "Default()" : "Case()";
  checkFollows(statement, what, where);
  const NodeData& old = dataOf(statement);
  std::vector<Node> added;
  for (const Node& label : labels) {
    Node value = coerce(read(label, where), old.operands()[0].type(), what, where);
    checkLabel(old, added, value, where);
    added.push_back(std::move(value));
  }
  added.push_back(recordBlock(OpenBlock::Role::Case, where, body));
  added.insert(added.begin(), old.operands().begin(), old.operands().end());
  OpenBlock::recording()->statements.pop_back();
  return record({.op = Op::Switch, .where = old.where}, added);
}

/// The operands of a Loop.
std::array<Node, 4> loopBlocks(Node setup, const std::function<Node()>& condition,
                               const tsl::Statements& body, const tsl::Statements& step,
                               const Where& where) {
  const auto test = [&] {
    Node value = readCondition({condition(), where}, "the condition of Loop()");
    record({.op = Op::Yield, .where = where}, {&value, 1});
  };
  return {std::move(setup), recordBlock(OpenBlock::Role::LoopHeader, where, test),
          recordBlock(OpenBlock::Role::LoopBody, where, body),
          recordBlock(OpenBlock::Role::LoopHeader, where, step)};
}

Op comparisonOf(std::string_view symbol, const Where& where) {
  for (const Op op : {Op::Less, Op::LessEqual, Op::Greater, Op::GreaterEqual, Op::NotEqual}) {
    if (ir::info(op).symbol == symbol) return op;
  }
  throw errorAt(where, "the condition of a Loop is <, <=, >, >= or !=, not '{}'", symbol);
}

void recordJump(Op op, std::string_view what, const Where& where) {
  using enum OpenBlock::Role;
  const OpenBlock* block = &OpenBlock::require(what, where);
  while (block->role == Branch || (block->role == Case && op == Op::Continue)) {
    block = block->parent;
  }
  if (block->role != LoopBody && block->role != Case) {
    throw errorAt(where, "{} must be inside a Loop{} of the same Fn", what,
                  op == Op::Break ? " or a Switch" : "");
  }
  record({.op = op, .where = where});
}

}  // namespace
}  // namespace matiz::graph

namespace matiz::tsl {

IfChain If(const Operand& condition, const Statements& body) {
  graph::OpenBlock::require("If()", condition.where());
  IfChain chain;
  chain.first_ = graph::recordIf(graph::readCondition(condition, "If()"), body, condition.where());
  chain.last_ = chain.first_;
  return chain;
}

IfChain& IfChain::ElseIf(const Operand& condition, const Statements& body) {
  using namespace graph;
  // C++ has made the condition already. Its statements belong in the else block.
  std::vector<Node> reads = takeAfter(first_, "ElseIf()", condition.where());
  const uint32_t firstRead = reads.empty() ? 0 : dataOf(first_).time + 1;
  OpenBlock block(OpenBlock::Role::Branch, condition.where());
  block.statements = std::move(reads);
  Node branch = recordIf(readCondition(condition, "ElseIf()"), body, condition.where());
  Node otherwise = block.finish();
  edit(otherwise).time = firstRead;
  setElse(std::exchange(last_, std::move(branch)), std::move(otherwise));
  return *this;
}

void IfChain::Else(const Statements& body, Where where) {
  using namespace graph;
  checkFollows(std::exchange(first_, {}), "Else()", where);
  setElse(last_, recordBlock(OpenBlock::Role::Branch, where, body));
}

SwitchChain Switch(const Operand& selector) {
  using namespace graph;
  OpenBlock::require("Switch()", selector.where());
  Node value = asIntegers(read(selector), 1, "Switch()", selector.where());
  SwitchChain chain;
  chain.switch_ = record({.op = Op::Switch, .where = selector.where()}, {&value, 1});
  return chain;
}

SwitchChain& SwitchChain::Case(const Operand& label, const Statements& body) {
  return Case(std::vector<Node>{label}, body, label.where());
}

SwitchChain& SwitchChain::Case(const std::vector<Node>& labels, const Statements& body,
                               Where where) {
  if (labels.empty()) throw graph::errorAt(where, "a Case needs a label");
  switch_ = graph::addCase(switch_, labels, body, where);
  return *this;
}

void SwitchChain::Default(const Statements& body, Where where) {
  graph::addCase(std::exchange(switch_, {}), {}, body, where);
}

void Loop(const Operand& count, const LoopBody& body) {
  if (count.type() == bool_) {
    throw graph::errorAt(count.where(),
                         "this condition would be read only once; give Loop() a lambda that "
                         "returns it");
  }
  Loop({.end = count, .type = count.type() == uint_ ? uint_ : int_}, body, count.where());
}

void Loop(const LoopRange& range, const LoopBody& body, Where where) {
  using namespace graph;
  OpenBlock::require("Loop()", where);
  if (range.type != int_ && range.type != uint_ && range.type != float_) {
    throw errorAt(where, "a Loop counts an int, a uint or a float, not a {}", range.type.name());
  }
  const Op comparison = comparisonOf(range.condition, where);
  const auto bound = [&](const Node& node) {
    return coerce(read(node, where), range.type, "Loop()", where);
  };
  const Node start = bound(range.start);
  const Node end = bound(range.end);
  const Node update = bound(range.update.empty() ? 1 : range.update);
  const bool countsDown = range.update.empty() && range.condition.starts_with('>');

  std::array<Node, 4> blocks;
  {
    // It stays open, so that the other three see the counter.
    OpenBlock setup(OpenBlock::Role::LoopHeader, where);
    const Node counter = start.toVar(range.name, where);
    const auto test = [&] {
      Node sides[] = {read(counter, where), end};
      return operate(comparison, sides, "Loop()", where);
    };
    const auto step = [&] {
      countsDown ? counter.subAssign({update, where}) : counter.addAssign({update, where});
    };
    blocks = loopBlocks(setup.finish(), test, [&] { body(counter); }, step, where);
  }
  record({.op = Op::Loop, .where = where}, blocks);
}

void Loop(const std::function<Node()>& condition, const Statements& body, Where where) {
  using namespace graph;
  OpenBlock::require("Loop()", where);
  const auto nothing = [] {};
  Node setup = recordBlock(OpenBlock::Role::LoopHeader, where, nothing);
  std::array<Node, 4> blocks = loopBlocks(std::move(setup), condition, body, nothing, where);
  record({.op = Op::Loop, .where = where}, blocks);
}

void Break(Where where) {
  graph::recordJump(ir::Op::Break, "Break()", where);
}

void Continue(Where where) {
  graph::recordJump(ir::Op::Continue, "Continue()", where);
}

void Discard(Where where) {
  graph::OpenBlock::require("Discard()", where);
  graph::record({.op = ir::Op::Discard, .where = where});
  // No value depends on it, but a call that holds it must run where it stands.
  graph::noteAccess(nullptr, false);
}

void Discard(const Operand& condition) {
  graph::OpenBlock::require("Discard()", condition.where());
  const auto discard = [&] { Discard(condition.where()); };
  graph::recordIf(graph::readCondition(condition, "Discard()"), discard, condition.where());
}

void Node::discard(Where where) const {
  Discard(Operand(*this, where));
}

}  // namespace matiz::tsl
