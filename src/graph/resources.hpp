#pragma once

#include "graph/node_data.hpp"

namespace matiz::graph {

Node makeResource(std::unique_ptr<ResourceDetail> detail, Type type, Flags flags,
                  const Where& where);

}  // namespace matiz::graph
