#pragma once

#include <vector>

#include "ir/module.hpp"
#include "ir/op.hpp"

namespace matiz::test {

/// The operand types of each overload of a row with a signature.
std::vector<std::vector<ir::TypeId>> overloadsOf(const ir::OpInfo& row);

/// For a row with a signature: a fragment stage that applies each overload to operands that are
/// unknown, and to constants at and beyond the edges of most domains.
ir::Module sampleOf(const ir::OpInfo& row);

}  // namespace matiz::test
