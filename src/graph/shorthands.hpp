#pragma once

// The vocabulary's own conveniences, such as oneMinus. Each is a row of a table, so that its node
// is as small as any other.

#include "graph/node_data.hpp"

namespace matiz::graph {

std::string_view shorthandName(const NodeData& shorthand);
/// What it stands for, which may hold further shorthands.
Node expandShorthand(const NodeData& shorthand);

}  // namespace matiz::graph
