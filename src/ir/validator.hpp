#pragma once

// The steps of validate.hpp. Each relies on those before it.

#include <string_view>
#include <vector>

#include "ir/module.hpp"

namespace matiz::ir {

/// What the entry points reach.
struct Reached {
  std::vector<FunctionId> functions;
  std::vector<ValueId> rootValues;
};

/// Ids, scope, terminators and recursion.
Reached validateStructure(const Module& module);
void validateTypes(const Module& module, const Reached& reached);
void validateStages(const Module& module);

/// What is wrong with the operands of a texture operation, or nothing.
std::string_view textureCallFault(const Module& module, const Instruction& instruction);

/// Throws, with the lines of the dump around `culprit` if there is one.
[[noreturn]] void refuse(const Module& module, ValueId culprit, std::string_view reason);

}  // namespace matiz::ir
