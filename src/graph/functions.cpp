// Fn and Return, and conveniences, which are functions that setup calls.

#include "base/limits.hpp"
#include "base/quantities.hpp"
#include "graph/values.hpp"

namespace matiz::graph {
namespace {

// What a Function does beyond computing its result: the bits of its immediate.
constexpr uint32_t kReadsOutside = 1;
constexpr uint32_t kChangesOutside = 2;

void recordReturn(OpenBlock& function, const Node& result, const Where& where) {
  if (result.type() == tsl::void_) {
    if (function.result.value_or(tsl::void_) != tsl::void_) {
      throw errorAt(where, "this Fn must give a {} on every path", function.result->name());
    }
    function.result = tsl::void_;
    record({.op = Op::Return, .where = where});
    return;
  }
  if (function.result == tsl::void_) {
    throw errorAt(where, "this Fn gives nothing, so it cannot give a {}", result.type().name());
  }
  Node value = read(result, where);
  if (!function.result) function.result = value.type();
  value = coerce(std::move(value), *function.result, "the result of this Fn", where);
  record({.op = Op::Return, .where = where}, {&value, 1});
}

bool endsInReturn(std::span<const Node> statements) {
  while (!statements.empty() && dataOf(statements.back()).is(Op::If)) {
    const std::span<const Node> arms = dataOf(statements.back()).operands().subspan(1);
    if (!endsInReturn(dataOf(arms[ir::kThen]).operands())) return false;
    statements = dataOf(arms[ir::kElse]).operands();
  }
  return !statements.empty() && dataOf(statements.back()).is(Op::Return);
}

/// Ends a function with what its lambda gave.
Node finishFunction(OpenBlock& function, const Node& result, const Where& where) {
  const bool givesNothing = function.result.value_or(tsl::void_) == tsl::void_;
  if (result.type() != tsl::void_ || (!givesNothing && !endsInReturn(function.statements))) {
    recordReturn(function, result, where);
  }
  return function.finish();
}

Node callFunction(const Node& function, const tsl::FirstOperand& first,
                  std::span<const Operand> arguments) {
  const NodeData& callee = dataOf(function);
  std::vector<Node> operands{function};
  for (const Operand& argument : arguments) {
    const NodeData& parameter = dataOf(callee.operands()[operands.size() - 1]);
    operands.push_back(coerce(read(argument), parameter.type, parameter.name(), first.where()));
  }
  NodeSpec spec{.op = Op::Call, .type = callee.type, .where = first.where()};
  if (callee.immediate == 0 || OpenBlock::recording() == nullptr) {
    return make(std::move(spec), operands);
  }
  Node call = record(std::move(spec), operands);
  noteAccess(nullptr, (callee.immediate & kChangesOutside) != 0);
  if ((callee.immediate & kChangesOutside) != 0) unsettle(first, call);
  return call;
}

}  // namespace
}  // namespace matiz::graph

namespace matiz::tsl {

Fn Fn::setLayout(const Layout& layout, Where where) const {
  using namespace graph;
  checkName(layout.name, where);
  if (layout.type != void_) checkValueType(layout.type, where);
  if (arity_ != kAnyArity && arity_ != layout.inputs.size()) {
    throw errorAt(where, "the layout of '{}' has {} inputs, but its body takes {}", layout.name,
                  layout.inputs.size(), arity_);
  }
  OpenBlock block(OpenBlock::Role::Function, where);
  block.result = layout.type;
  std::vector<Node> operands;
  for (const Member& input : layout.inputs) {
    checkName(input.name, where);
    checkValueType(input.type, where);
    operands.push_back(allocate({.kind = Kind::Parameter,
                                 .type = input.type,
                                 .immediate = static_cast<uint32_t>(operands.size()),
                                 .where = where,
                                 .detail = std::make_unique<Detail>(input.name)}));
    edit(operands.back()).scope = block.id;
  }
  operands.push_back(finishFunction(block, body_(operands), where));

  Fn real = *this;
  real.arity_ = layout.inputs.size();
  real.function_ = allocate({.kind = Kind::Function,
                             .type = layout.type,
                             .immediate = (block.readsOutside ? kReadsOutside : 0) |
                                          (block.changesOutside ? kChangesOutside : 0),
                             .where = where,
                             .detail = std::make_unique<Detail>(layout.name)},
                            operands);
  return real;
}

Node Fn::call(std::span<const Node> arguments, const FirstOperand& end) const {
  std::vector<Operand> operands;
  operands.reserve(arguments.size());
  for (const Node& argument : arguments) operands.emplace_back(argument, end.where());
  return invoke(end, operands);
}

Node Fn::invoke(const FirstOperand& first, std::span<const Operand> arguments) const {
  using namespace graph;
  const Where& where = first.where();
  if (arity_ != kAnyArity && arity_ != arguments.size()) {
    throw errorAt(where, "this Fn takes {}, not {}", counted(arity_, "argument"), arguments.size());
  }
  checkOrder(arguments);
  if (!function_.empty()) return callFunction(function_, first, arguments);

  NodeSpec spec{.kind = Kind::Inlined, .where = where};
  Node body;
  bool changesOutside = false;
  {
    OpenBlock block(OpenBlock::Role::Inlined, where);
    Node result = body_(std::vector<Node>(arguments.begin(), arguments.end()));
    if (result.type() != void_) {
      result = read(result, where);
      if (block.statements.empty()) return result;
    }
    body = finishFunction(block, result, where);
    spec.type = block.result.value_or(void_);
    spec.immediate = block.returnsEarly ? 1 : 0;
    changesOutside = block.changesOutside;
  }
  Node call = recordOrMake(std::move(spec), {&body, 1});
  if (changesOutside && OpenBlock::recording() != nullptr) unsettle(first, call);
  return call;
}

void Return(Where where) {
  Return(Operand(Node(), where));
}

void Return(const Operand& value) {
  using namespace graph;
  OpenBlock& open = OpenBlock::require("Return()", value.where());
  const OpenBlock* block = &open;
  while (block->role == OpenBlock::Role::Branch || block->role == OpenBlock::Role::Case) {
    block = block->parent;
  }
  if (block->role == OpenBlock::Role::LoopHeader) {
    throw errorAt(value.where(), "Return() cannot be inside the condition of a Loop");
  }
  open.function().returnsEarly = true;
  recordReturn(open.function(), value, value.where());
}

Node convenience(std::string_view name, Type type, std::function<Node(const Setup&)> expand,
                 Where where) {
  return convenience(name, type, {}, std::move(expand), where);
}

Node convenience(std::string_view name, Type type, const std::vector<Node>& operands,
                 std::function<Node(const Setup&)> expand, Where where) {
  using namespace graph;
  checkValueType(type, where);
  const uint32_t depth = expansionDepth();
  if (depth > limits::kNesting) throw errorAt(where, "'{}' expands without end", name);
  auto detail = std::make_unique<ConvenienceDetail>(name);
  detail->expand = std::move(expand);
  std::vector<Node> values = readEach(operands, where);
  return make({.kind = Kind::Convenience,
               .type = type,
               .immediate = depth,
               .where = where,
               .detail = std::move(detail)},
              values);
}

}  // namespace matiz::tsl
