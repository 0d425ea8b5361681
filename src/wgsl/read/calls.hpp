#pragma once

#include "wgsl/read/operand.hpp"

namespace matiz::wgsl::reading {

enum class Use : uint8_t { Value, Statement };

/// A call of a function, a built-in or a type. Its type is void where it gives nothing.
Operand readCall(Context& context, const Expression& syntax, Use use);

/// A call whose arguments have been read.
struct Call {
  const Expression& callee;
  std::span<const Operand> arguments;
  Range range;

  std::string_view name() const { return callee.name->text; }
};

void requireArguments(const Context& context, const Call& call, size_t count);

}  // namespace matiz::wgsl::reading
