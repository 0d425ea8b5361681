#pragma once

#include <span>
#include <string>
#include <vector>

#include "ir/builder.hpp"
#include "transform/hoist/plan.hpp"

namespace matiz::transform::hoist {

/// A function for the vertex stage that computes the values of a plan.
struct VertexWork {
  ir::FunctionId function;
  /// For each parameter, the fragment stage's input that it stands for. The position on the screen
  /// is given as two components.
  std::vector<ir::GlobalId> inputs;
  /// For each value, the private global where the function leaves it.
  std::vector<ir::GlobalId> results;
};

/// The function is the fragment stage's own code, less all that the values do not need. It calls
/// copies of the functions that were uniform throughout. `names` has one for each value.
VertexWork addVertexWork(ir::Module& module, const ir::EntryPoint& fragment,
                         const analysis::Frequencies& frequencies, const Plan& plan,
                         std::span<const std::string> names);

/// Drops from one function, which has no result, the instructions that are not `needed`.
void keepOnly(ir::Module& module, ir::FunctionId function, const analysis::Slice& needed);

/// The number of the round, from 0, in which `counter` holds `now`.
ir::ValueId roundOf(const ir::Builder& builder, const analysis::EvenCounter& counter,
                    ir::ValueId now);

}  // namespace matiz::transform::hoist
