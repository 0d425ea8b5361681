#pragma once

// Functions, variables and control flow.
//
//   const Fn escape([](Node c) {
//     Node z = vec2(0).toVar(), rounds = int_(0).toVar();
//     Loop(64, [&] {
//       If(z.lengthSq() > 4, [] { Break(); });
//       z.assign(vec2(z.x().pow2() - z.y().pow2(), 2 * z.x() * z.y()) + c);
//       rounds += 1;
//     });
//     return rounds;
//   });
//
// Each lambda runs at once, and what it does is recorded in order; statements need an Fn around
// them. A variable is read when a node is made from it, and that node keeps the value whatever is
// assigned later. Such a node, like the variable, lives until its block ends: to use it after
// that is an error. All other nodes are free, and are computed once, where they are needed.
//
// C++ evaluates arguments in any order. So statements give nothing back, and it is an error to
// put a call that changes something beside another argument that reads or changes something:
// for `vec2(next(), next())`, give each result a name first.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "matiz/node.hpp"

namespace matiz::tsl {

/// The first argument of a call that may change something. It lasts until the end of the C++
/// statement, which is how Matiz knows the arguments that stand beside that call.
class FirstOperand : public Operand {
 public:
  FirstOperand(const Operand& operand) : Operand(operand) {}
  FirstOperand(const Node& node, Where where = Where::current()) : Operand(node, where) {}
  FirstOperand(Node&& node, Where where = Where::current()) : Operand(std::move(node), where) {}
  template <class Number>
    requires std::is_arithmetic_v<Number>
  FirstOperand(Number number, Where where = Where::current()) : Operand(number, where) {}
  FirstOperand(const FirstOperand&) = delete;
  FirstOperand& operator=(const FirstOperand&) = delete;
  ~FirstOperand();

 private:
  friend struct graph::Handles;
  mutable uint32_t block_ = 0;
};

/// The signature of a real function.
struct Layout {
  std::string name;
  Type type;  ///< Of the result.
  std::vector<Member> inputs;
};

/// A function of nodes. Its body takes a Node for each argument, or one `std::span<const Node>`
/// for all, and gives a Node or nothing.
///
/// Without a layout it is inlined: the body runs at each call, takes any types, and may assign to
/// the variables that it is given or captures. A call outside any Fn is a free node, so its
/// statements run once in each stage that uses it.
class Fn {
 public:
  template <class Body>
    requires(!std::is_same_v<Body, Fn>)
  explicit Fn(Body body) : arity_(arityOf<Body>()), body_(erase(std::move(body))) {}
  template <class Body>
  Fn(Body body, const Layout& layout, Where where = Where::current())
      : Fn(Fn(std::move(body)).setLayout(layout, where)) {}

  /// The same as a real function of the shader. Its body runs once, now. Arguments are passed by
  /// value, and it cannot capture the variables of another Fn.
  [[nodiscard]] Fn setLayout(const Layout& layout, Where where = Where::current()) const;

  Node operator()(const FirstOperand& none = {Node(), Where::current()}) const {
    return invoke(none, std::span(static_cast<const Operand*>(&none), none.empty() ? 0 : 1));
  }
  template <class... Rest>
  Node operator()(const FirstOperand& first, const Operand& second, Rest&&... rest) const {
    const Operand all[] = {first, second, Operand(std::forward<Rest>(rest), first.where())...};
    return invoke(first, all);
  }
  /// A call with a list that is made at run time. Leave `end` at its default.
  Node call(std::span<const Node> arguments,
            const FirstOperand& end = {Node(), Where::current()}) const;

 private:
  using Erased = std::function<Node(std::span<const Node>)>;
  static constexpr size_t kAnyArity = SIZE_MAX;

  template <class Body, class... Nodes>
  static constexpr size_t arityOf() {
    if constexpr (std::is_invocable_v<const Body&, Nodes...>) {
      return sizeof...(Nodes);
    } else if constexpr (sizeof...(Nodes) < 16) {
      return arityOf<Body, const Node&, Nodes...>();
    } else {
      return kAnyArity;
    }
  }

  template <class Body>
  static Erased erase(Body body) {
    return [body = std::move(body)](std::span<const Node> arguments) {
      if constexpr (arityOf<Body>() == kAnyArity) {
        return resultOf(body, arguments);
      } else {
        return [&]<size_t... I>(std::index_sequence<I...>) {
          return resultOf(body, arguments[I]...);
        }(std::make_index_sequence<arityOf<Body>()>());
      }
    };
  }

  template <class Body, class... Arguments>
  static Node resultOf(const Body& body, const Arguments&... arguments) {
    if constexpr (std::is_void_v<decltype(body(arguments...))>) {
      body(arguments...);
      return {};
    } else {
      return body(arguments...);
    }
  }

  Node invoke(const FirstOperand& first, std::span<const Operand> arguments) const;

  size_t arity_;
  Erased body_;
  Node function_;  ///< Where it has a layout.
};

using Statements = std::function<void()>;

/// What `If` gives. Go on with it at once, with no statement between.
class IfChain {
 public:
  IfChain& ElseIf(const Operand& condition, const Statements& body);
  void Else(const Statements& body, Where where = Where::current());

 private:
  friend IfChain If(const Operand& condition, const Statements& body);
  IfChain() = default;

  Node first_;
  Node last_;
};

IfChain If(const Operand& condition, const Statements& body);

/// What `Switch` gives. Go on with it at once, with no statement between. No case falls through.
class SwitchChain {
 public:
  SwitchChain& Case(const Operand& label, const Statements& body);
  SwitchChain& Case(const std::vector<Node>& labels, const Statements& body,
                    Where where = Where::current());
  void Default(const Statements& body, Where where = Where::current());

 private:
  friend SwitchChain Switch(const Operand& selector);
  SwitchChain() = default;

  Node switch_;
};

/// The selector is an int or a uint, and the labels are constants.
SwitchChain Switch(const Operand& selector);

/// `for (type name = start; name condition end; name += update)`. All are read once, beforehand.
struct LoopRange {
  Node start = 0;
  Node end{};
  Type type = int_;
  std::string condition = "<";  ///< "<", "<=", ">", ">=" or "!=".
  Node update{};                ///< If empty, 1, or -1 for ">" and ">=".
  std::string name = "i";
};

/// A loop's body: a lambda that takes the counter, or nothing.
class LoopBody {
 public:
  template <class Body>
    requires std::is_invocable_v<Body&, const Node&>
  LoopBody(Body body) : body_(std::move(body)) {}
  template <class Body>
    requires std::is_invocable_v<Body&>
  LoopBody(Body body) : body_([body = std::move(body)](const Node&) mutable { body(); }) {}

  void operator()(const Node& counter) const { body_(counter); }

 private:
  std::function<void(const Node&)> body_;
};

/// Counts an int from 0 up to, and without, `count`. A uint `count` has a uint counter.
void Loop(const Operand& count, const LoopBody& body);
void Loop(const LoopRange& range, const LoopBody& body, Where where = Where::current());
/// Runs while the condition holds. That is a lambda, since it is read anew in each round.
void Loop(const std::function<Node()>& condition, const Statements& body,
          Where where = Where::current());

/// Leaves the nearest Loop or Switch of this Fn.
void Break(Where where = Where::current());
void Continue(Where where = Where::current());
/// Leaves the nearest Fn, whether or not that is inlined.
void Return(Where where = Where::current());
void Return(const Operand& value);
/// Drops the fragment.
void Discard(Where where = Where::current());
void Discard(const Operand& condition);

/// `value.toVar(name)` and `value.toConst(name)`.
Node Var(const Operand& value, std::string_view name = {});
Node Const(const Operand& value, std::string_view name = {});

}  // namespace matiz::tsl
