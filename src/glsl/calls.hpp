#pragma once

#include <span>
#include <string>

#include "glsl/operand.hpp"

namespace matiz::glsl {

/// The value of an argument. It is read at once, before the overload says whether it is needed.
struct Argument : Operand {
  /// The expression as it was before it was read.
  Operand source;
  /// Context::writes when it was read.
  uint32_t writes = 0;
};

struct CallSite {
  std::string_view name;
  Span span;
  std::span<Argument> arguments;

  bool hasConstantArguments() const;
};

/// `name(...)`, for a function of the user's or a built-in one.
Operand parseCall(Context& context);
/// `type(...)`.
Operand parseConstructor(Context& context);

/// Takes back the read of an argument that turns out to be written instead, if the current block
/// has it.
void discardRead(Context& context, const Argument& argument);

/// As `name(vec3, float)`.
std::string describe(const Context& context, const CallSite& call);

}  // namespace matiz::glsl
