#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/shader_counts.hpp"
#include "study/options.hpp"
#include "study/outputs.hpp"
#include "variant/rewrite/draft.hpp"

namespace matiz::study {

/// Whether rewritten drafts still do what the input does. It says nothing of their speed.
class Proof {
 public:
  using Draft = variant::rewrite::Draft;

  /// `descriptions` has one for each of the input's frames.
  Proof(device::Device& device, const Draft& input, std::vector<std::string> descriptions,
        const Options& options);

  struct Finding {
    std::string objection;  ///< Empty if there is none.
    ImageError error;       ///< The worst.
  };
  /// Where `isLossy`, a small error is no objection.
  Finding check(const Draft& draft, bool isLossy);

  /// From now on, exact rewrites are held to the images of this draft, which has lossy ones.
  void adopt(const Draft& draft);

  /// Whether the input drew one colour wherever it was run.
  bool isBlank() const;

 private:
  const Outputs& expected(const Draft& draft, std::vector<Outputs>& known, size_t trial);

  std::string newHazard(const Draft& draft);

  device::Device& device_;
  const Options& options_;
  std::vector<std::string> descriptions_;
  Draft input_;
  std::vector<Outputs> inputOutputs_;
  std::optional<Draft> adopted_;
  std::vector<Outputs> adoptedOutputs_;
  std::optional<std::vector<sim::Hazard>> inputHazards_;
};

}  // namespace matiz::study
