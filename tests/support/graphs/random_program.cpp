#include "support/graphs/random_program.hpp"

#include <string>

#include "matiz/resources.hpp"
#include "support/graphs/random_values.hpp"

namespace matiz::test {

using namespace tsl;

namespace {

constexpr uint32_t kDeepestBlock = 3;

class ProgramMaker {
 public:
  explicit ProgramMaker(uint32_t seed) : dice_(seed), values_(dice_) {}

  RenderProgram make(uint32_t statements) {
    for (uint32_t left = dice_.below(4); left > 0; --left) addFunction();
    const Fn main([&] {
      begin(statements);
      while (body_.statementsLeft > 0) statement();
      for (const Node& variable : body_.variables) observe(variable);
      return vec4((body_.tint * 0.5) + 0.5, float_(body_.checksum % 251) / 255);
    });
    return {.colors = {main()}};
  }

 private:
  /// The function that is being made.
  struct Body {
    uint32_t statementsLeft = 0;
    uint32_t depth = 0;
    bool isInLoop = false;
    Type result;  ///< Void for the main function.
    std::vector<Node> variables;
    /// Values are folded into these, so that few are dead.
    Node checksum;
    Node tint;
  };

  struct Callable {
    Fn function;
    Layout layout;
  };

  void begin(uint32_t statements, Type result = void_, std::span<const Node> parameters = {}) {
    values_.scoped.assign(parameters.begin(), parameters.end());
    body_ = {.statementsLeft = statements, .result = result};
    body_.checksum = values_.make(uint_).toVar("checksum");
    body_.tint = values_.make(vec3).toVar("tint");
    declare();
  }

  void addFunction() {
    Layout layout{"f" + std::to_string(functions_.size()), values_.type()};
    for (uint32_t i = dice_.below(4); i > 0; --i) {
      layout.inputs.push_back({"p" + std::to_string(i), values_.type()});
    }
    const Fn inlined([seed = dice_.below(1U << 30), layout,
                      callees = functions_](std::span<const Node> parameters) {
      // An inlined body runs at each call, and must be the same each time.
      ProgramMaker maker(seed);
      maker.functions_ = callees;
      return maker.functionBody(layout.type, parameters);
    });
    functions_.push_back({dice_.oneIn(3) ? inlined : inlined.setLayout(layout), layout});
  }

  Node functionBody(Type result, std::span<const Node> parameters) {
    begin(4, result, parameters);
    while (body_.statementsLeft > 0) statement();
    for (const Node& variable : body_.variables) observe(variable);
    const Node value = values_.make(result);
    if (result.element() == float_) return (value + body_.tint.x()) / 2;
    if (result.element() == bool_) return xor_(value, result((body_.checksum & 4) == 0));
    return value + result(body_.checksum);
  }

  void observe(const Node& value) const {
    const uint32_t width = value.type().size();
    for (uint32_t i = 0; i < width; ++i) {
      const Node part = width == 1 ? value : value[i];
      if (part.type() == float_) {
        body_.tint.assign(vec3(body_.tint.yz(), sin(body_.tint.x() + part)));
      } else {
        body_.checksum.assign((body_.checksum * 31) + uint_(part));
      }
    }
  }

  void statement() {
    --body_.statementsLeft;
    switch (dice_.below(body_.depth < kDeepestBlock ? 11 : 7)) {
      case 0: declare(); break;
      case 1:
      case 2: assign(); break;
      case 3: call(); break;
      case 4: leave(); break;
      case 5: useArray(); break;
      case 6: observe(values_.make(values_.type())); break;
      case 7:
      case 8: branch(); break;
      case 9: loop(); break;
      default: choose(); break;
    }
  }

  void block(const Node& counter = {}) {
    const size_t scoped = values_.scoped.size();
    const size_t variables = body_.variables.size();
    if (!counter.empty()) values_.scoped.push_back(counter);
    ++body_.depth;
    for (uint32_t left = dice_.below(4); left > 0 && body_.statementsLeft > 0; --left) statement();
    observe(values_.make(values_.type()));
    --body_.depth;
    for (size_t i = variables; i < body_.variables.size(); ++i) observe(body_.variables[i]);
    values_.scoped.resize(scoped);
    body_.variables.resize(variables);
  }

  void declare() {
    body_.variables.push_back(values_.make(values_.type()).toVar());
    values_.scoped.push_back(body_.variables.back());
  }

  void assign() {
    Node target = dice_.among(body_.variables);
    if (const uint32_t width = target.type().size(); width > 1 && dice_.oneIn(2)) {
      target = dice_.oneIn(2) ? target.yx() : target[values_.make(uint_, 1) % width];
    }
    const Type scalar = target.type().element();
    const Node value = values_.make(target.type());
    if (scalar == bool_ || dice_.oneIn(2)) {
      target.assign(value);
    } else if (scalar == float_) {
      target *= value;
    } else {
      target += value;
    }
  }

  void call() {
    if (functions_.empty()) return assign();
    const Callable callee = dice_.among(functions_);
    std::vector<Node> arguments;
    arguments.reserve(callee.layout.inputs.size());
    for (const Member& input : callee.layout.inputs) arguments.push_back(values_.make(input.type));
    const Node result = callee.function.call(arguments);
    values_.scoped.push_back(result);
    observe(result);
  }

  /// Break, Continue, Return or Discard, as the place allows.
  void leave() {
    const Node condition = values_.make(bool_);
    if (body_.isInLoop) {
      If(condition, [&] { dice_.oneIn(2) ? Break() : Continue(); });
    } else if (body_.result != void_) {
      const Node result = values_.make(body_.result);
      If(condition, [&] { Return(result); });
    } else {
      Discard(condition && int_(fragCoord.x() + fragCoord.y()) % 16 == 0);
    }
  }

  void useArray() {
    const Type type = values_.type();
    const Node table = array(struct_({{"key", int_}, {"value", type}}, "Entry"), 3).toVar();
    for (int stores = 0; stores < 2; ++stores) {
      const Node entry = table[values_.make(uint_, 1) % 3];
      entry.get("value").assign(values_.make(type));
      entry.get("key").increment();
    }
    const Node entry = table[values_.make(uint_, 1) % 3];
    observe(entry.get("key"));
    observe(entry.get("value"));
  }

  void branch() {
    // Both conditions come first, since nothing may stand between the links of a chain.
    const Node first = values_.make(bool_);
    const Node second = values_.make(bool_);
    IfChain chain = If(first, [&] { block(); });
    if (dice_.oneIn(3)) chain.ElseIf(second, [&] { block(); });
    if (dice_.oneIn(2)) chain.Else([&] { block(); });
  }

  void choose() {
    SwitchChain chain = Switch(values_.make(int_) % 4);
    chain.Case(0, [&] { block(); }).Case({1, -2}, [&] { block(); });
    if (dice_.oneIn(2)) chain.Default([&] { block(); });
  }

  /// Of at most three rounds, and often of none.
  void loop() {
    const Node rounds = values_.make(int_) % 4;
    const bool wasInLoop = std::exchange(body_.isInLoop, true);
    const auto round = [&](const Node& counter) { block(counter); };
    const uint32_t form = dice_.below(3);
    if (form == 0) {
      Loop(rounds, round);
    } else if (form == 1) {
      Loop(LoopRange{.start = rounds, .end = 0, .condition = ">"}, round);
    } else {
      const Node left = rounds.toVar();
      Loop([&] { return left > 0; },
           [&] {
             left.decrement();
             block();
           });
    }
    body_.isInLoop = wasInLoop;
  }

  Dice dice_;
  RandomValues values_;
  std::vector<Callable> functions_;
  Body body_;
};

}  // namespace

RenderProgram randomProgram(uint32_t seed, uint32_t statements) {
  return ProgramMaker(seed).make(statements);
}

}  // namespace matiz::test
