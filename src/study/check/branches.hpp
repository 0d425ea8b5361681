#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "study/count.hpp"

namespace matiz::study::check {

enum class Coherence : uint8_t {
  Uniform,   ///< No two lanes can disagree, whatever the inputs.
  Coherent,  ///< They can, and do in at most a quarter of the waves.
  Divergent,
};

std::string_view name(Coherence coherence);

/// An `if`, a `switch`, a loop, a `?:`, `&&` or `||` that ran.
struct Branch {
  Location location;
  std::string pass;
  Coherence coherence = Coherence::Uniform;
  uint64_t waves = 0;
  uint64_t divergentWaves = 0;
};

/// By pass, file and line. `count` is of `frame`.
std::vector<Branch> classifyBranches(const frame::Frame& frame, const Count& count);

}  // namespace matiz::study::check
