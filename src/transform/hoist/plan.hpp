#pragma once

// Which work of a fragment stage to do in the vertex stage: uniform values, in flat varyings, and
// affine ones, in interpolated varyings. The plan is the same for a patch of the text and of the
// IR.

#include <functional>
#include <optional>
#include <vector>

#include "analysis/frequency.hpp"
#include "analysis/loop_bounds.hpp"
#include "analysis/slice.hpp"

namespace matiz::transform::hoist {

/// An instruction in one of the Frequencies' activations.
struct Instance {
  size_t activation = 0;
  ir::ValueId id;
};

/// What the vertex stage hands over: floats of any shape, or one bool.
struct Value {
  ir::TypeId type;
  ir::Interpolation interpolation = ir::Interpolation::Flat;
  ir::Sampling sampling = ir::Sampling::Center;
  /// Makes it a table, with an element of `type` for each round of that loop.
  std::optional<analysis::EvenCounter> counter;

  uint32_t elements() const { return counter ? counter->rounds : 1; }
};

/// How a place in a function gets what it needs: from a Value, or, where that differs from call to
/// call, from a new parameter of the function.
struct Feed {
  std::optional<size_t> value;
  std::vector<Instance> instances;  ///< Where the fragment stage computed that value.

  ir::FunctionId function;
  /// The calls that matter, and their new arguments. Others may pass anything.
  std::vector<ir::ValueId> calls;
  std::vector<Feed> arguments;

  /// Calls `visit(const Feed&)` for each that has a value.
  template <class Visit>
  void forEachValue(const Visit& visit) const {
    if (value) visit(*this);
    for (const Feed& argument : arguments) argument.forEachValue(visit);
  }
};

/// An expression that the fragment stage no longer computes.
struct Site {
  ir::ValueId id;
  Feed feed;
};

struct Plan {
  std::vector<Value> values;
  std::vector<Site> sites;
  /// For one fragment, by static cost, and given that a driver computes equal values once.
  double savedOperations = 0;
  double allOperations = 0;
};

/// WebGL 2 promises no more, and WebGPU one more.
constexpr uint32_t kMostVaryings = 15;

struct PlanOptions {
  uint32_t freeVaryings = kMostVaryings;
  /// Interpolation rounds differently, which a hash or a threshold can bring to light.
  bool movesAffine = true;
  bool makesTables = true;
  /// What one interpolated scalar costs, in multiply-adds.
  double scalarCost = 2;
  /// Whether another expression can stand in the place of one that has no effects.
  std::function<bool(ir::ValueId)> canReplace = [](ir::ValueId) { return true; };
  std::function<bool(ir::FunctionId)> canAddParameter = [](ir::FunctionId) { return true; };
};

Plan makePlan(const ir::Module& module, const ir::EntryPoint& fragment,
              const analysis::Frequencies& frequencies, const PlanOptions& options);

/// What the fragment stage still needs once `plan` is carried out. Its sites are among that.
analysis::Slice remainingSlice(const ir::Module& module, const ir::EntryPoint& fragment,
                               const Plan& plan);

}  // namespace matiz::transform::hoist
