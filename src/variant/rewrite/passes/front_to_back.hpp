#pragma once

#include <vector>

#include "variant/rewrite/proposal.hpp"

namespace matiz::variant::rewrite {

/// Rival orders for the opaque draws of `frame.steps[step]`. None where no order could help.
std::vector<Change> frontToBackOrders(const frame::Frame& frame, size_t step);

}  // namespace matiz::variant::rewrite
