#pragma once

#include <vector>

#include "ir/module.hpp"
#include "ir/op.hpp"

namespace matiz::test {

/// For a row with a signature: a fragment stage that applies each overload to operands that are
/// unknown, and to constants at and beyond the edges of most domains.
ir::Module sampleOf(const ir::OpInfo& row);

}  // namespace matiz::test
