#pragma once

#include <unordered_map>

#include "wgsl/read/calls.hpp"

namespace matiz::wgsl::reading {

/// A built-in function: a row of ops.def, or what `read` makes of such rows.
struct Builtin {
  Op op;
  Operand (*read)(Context& context, const Call& call, Op op);
};

const std::unordered_map<std::string_view, Builtin>& builtins();

Operand callBuiltin(Context& context, const Call& call, const Builtin& builtin);

}  // namespace matiz::wgsl::reading
