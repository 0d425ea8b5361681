#pragma once

// How often each value of a stage changes. The analysis follows stores, branches, loops and
// private globals, keeps components and members apart, and looks at each call on its own.

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "ir/module.hpp"

namespace matiz::analysis {

enum class Frequency : uint8_t {
  Constant,  ///< Known when the pipeline is built.
  Uniform,   ///< The same in all invocations of a draw that get there, in the same round of a loop.
  Affine,    ///< A sum of equally interpolated varyings, with uniform coefficients.
  Varying,
};

/// What is known of one value. For a Switch, a Loop or an If with no result, it is known of the
/// conditions that choose the way through.
struct Fact {
  Frequency frequency = Frequency::Constant;
  /// That of its steadiest component or member.
  Frequency steadiest = Frequency::Constant;
  /// Of an affine value: how its varyings are interpolated.
  ir::Interpolation interpolation = ir::Interpolation::Perspective;
  ir::Sampling sampling = ir::Sampling::Center;
  /// What first made it change so often: a Global, an operation that is not affine, or the If,
  /// Switch, Loop or Call where values from different ways meet.
  ir::ValueId cause;
  /// Bit n is set if it changes with the rounds of the nth loop around it, counted from the
  /// outermost and through calls.
  uint32_t loops = 0;
  /// Values that are not Varying are equal where their numbers are.
  uint64_t number = 0;

  bool isUniform() const { return frequency <= Frequency::Uniform; }
  bool operator==(const Fact&) const = default;
};

/// A function as one chain of calls runs it.
struct Activation {
  ir::FunctionId function;
  /// For its parameters and instructions, but for those that nothing reaches.
  std::unordered_map<ir::ValueId, Fact> facts;
  /// By Call: where its callee is in Frequencies::activations. Very large call trees lack some.
  std::unordered_map<ir::ValueId, size_t> callees;
  /// All that it and its callees do is uniform, and stays within the invocation's variables.
  bool isUniform = false;
};

struct FrequencyOptions {
  /// Clip w is the same at all vertices, as on a full-screen triangle. Only then is the position on
  /// the screen affine in the way that ordinary varyings are.
  bool hasConstantW = false;
};

class Frequencies {
 public:
  /// Only a fragment stage has affine values.
  Frequencies(const ir::Module& module, const ir::EntryPoint& entry,
              const FrequencyOptions& options = {});

  /// The most frequent over all calls. Literals, and whatever is never reached, are Constant.
  Fact of(ir::ValueId id) const;
  /// In one call.
  Fact of(const Activation& activation, ir::ValueId id) const;

  /// The first is the entry point's.
  const std::vector<Activation>& activations() const { return activations_; }

 private:
  std::vector<Activation> activations_;
  std::unordered_map<ir::ValueId, Fact> outsideFunctions_;
  std::unordered_map<ir::ValueId, Fact> overall_;
};

}  // namespace matiz::analysis
