#pragma once

// From what a caller passes to values of known types, and the typing of operations on them.

#include <array>
#include <vector>

#include "graph/recorder.hpp"
#include "graph/types.hpp"

namespace matiz::graph {

/// The value that `node` has now: for a variable, a Load. A plain number stays one.
Node read(const Node& node, const Where& where);
inline Node read(const Operand& operand) {
  return read(operand, operand.where());
}

/// The same for the arguments of one call.
template <class... Operands>
std::array<Node, sizeof...(Operands)> readAll(const Operands&... operands) {
  checkOrder(std::array<const Operand*, sizeof...(Operands)>{&operands...});
  return {read(operands)...};
}
std::vector<Node> readEach(std::span<const Node> nodes, const Where& where);
void checkOrder(std::span<const Operand> arguments);

// The rest take values, as `read` gives them.

bool fits(double number, ScalarKind kind);

/// A plain number becomes a float; anything else stays as it is.
Node settle(Node value, const Where& where);
/// To the same shape of another kind, whatever is lost. A plain number must fit.
Node convert(Node value, ScalarKind kind, const Where& where);
/// To `type` by the implicit conversions alone. `what` needs it, as in "If()".
Node coerce(Node value, Type type, std::string_view what, const Where& where);
Node spread(Node scalar, uint32_t width, const Where& where);
/// An int or a uint of `width` components, whichever `value` is.
Node asIntegers(Node value, uint32_t width, std::string_view what, const Where& where);

/// The type that all `values` convert to implicitly.
Type widest(std::span<const Node> values, std::string_view what, const Where& where);
/// Says that `what` cannot take `values`.
Error mismatch(std::span<const Node> values, std::string_view what, const Where& where);

/// A row of ops.def that ir::resultType covers. It takes over `values`.
Node operate(Op op, std::span<Node> values, std::string_view what, const Where& where);

Node swizzled(Node vector, ir::Swizzle swizzle, const Where& where);

/// Records that `variable` takes `value`.
void store(const Node& variable, Node value, const Where& where);

}  // namespace matiz::graph
