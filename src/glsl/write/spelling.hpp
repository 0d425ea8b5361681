#pragma once

#include <string>
#include <string_view>

#include "ir/module.hpp"

namespace matiz::glsl::writing {

/// Whether nothing at all may be called `name`.
bool isReservedWord(const std::string& name);
/// Whether GLSL has a function of that name, which only a local may hide.
bool isBuiltinFunctionName(const std::string& name);

/// `name` in ASCII, with no reserved prefix and no double underscore: `gl_FragData[1]` gives
/// `fragData_1`.
std::string legalName(std::string_view name);

/// Of void, a scalar, a vector, a matrix or a combined sampler. A half is a float.
std::string simpleTypeName(const ir::Type& type);
std::string_view builtinVariableName(ir::BuiltinValue builtin);
/// The built-in function that `instruction` is written with, if any.
std::string_view functionName(const ir::Module& module, const ir::Instruction& instruction);

}  // namespace matiz::glsl::writing
