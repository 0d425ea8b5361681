#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "study/options.hpp"
#include "study/outputs.hpp"
#include "study/statistics.hpp"
#include "study/trials.hpp"
#include "variant/rewrite/table.hpp"

namespace matiz::study {

/// What became of one proposal.
struct RewriteResult {
  std::string kind;
  bool isLossy = false;
  std::optional<Location> place;  ///< In the input.
  bool isAccepted = false;
  std::string reason;
  /// As in variant::rewrite::Change. A refusal has none of them.
  std::string summary;
  std::vector<std::string> details;
  std::vector<std::string> notes;
  /// Over what was kept before it, if it got as far as being timed.
  std::optional<Estimate> speedup;
  ImageError error;
};

/// A stage's file, rewritten or not.
struct RewrittenFile {
  std::string name;
  std::optional<std::string> before;  ///< None for a vertex shader that is new.
  std::string after;
  std::string diff;  ///< Unified, and empty where nothing changed.
};

struct Optimization {
  std::vector<RewriteResult> rewrites;
  /// Of all that were kept, timed afresh. Exactly 1 where none was.
  Estimate speedup{1, 1, 1};
  Estimate beforeMs;
  Estimate afterMs;
  ImageError error;
  /// The circumstances, beyond the scene's own, in which images were compared.
  std::vector<std::string> trials;
  /// The input drew one colour in all of them, so equal images prove little.
  bool isBlank = false;

  frame::Frame frame;  ///< It runs `files`.
  std::vector<RewrittenFile> files;
  std::vector<scene::Adjustment> adjustments;  ///< What else was done to `frame`.
};

/// Keeps the rewrites that give the same image and a lower time on `device`. `trials` are tried
/// beside those of trialsOf: the input at other times and sizes, where it can be loaded again.
Optimization optimize(
    device::Device& device, const scene::Scene& scene, std::vector<Trial> trials = {},
    const variant::rewrite::Settings& settings = {}, const Options& options = {},
    std::span<const variant::rewrite::Rewrite> rewrites = variant::rewrite::allRewrites());

}  // namespace matiz::study
