#pragma once

// Where the host finds each resource of a generated module.

#include <span>

#include "ir/module.hpp"
#include "matiz/build.hpp"

namespace matiz::graph {

/// Also gives each uniform its offset.
void assignBindings(ir::Module& module, const tsl::BuildOptions& options);
/// To the attributes.
void assignLocations(ir::Module& module, const tsl::BuildOptions& options);

/// `scalars` are flattened as in ir::Constant. If there are none, the default is zero.
void addDefault(const ir::Module& module, ir::GlobalId uniform, std::span<const double> scalars,
                tsl::UniformDefaults& defaults);

}  // namespace matiz::graph
