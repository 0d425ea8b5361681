#pragma once

// What is wrong or wasteful in a scene, by line. It needs no device: the simulator gives the costs.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scene/scene.hpp"
#include "study/count.hpp"

namespace matiz::study::check {

/// Only an Error fails a run, and none rests on a guess.
enum class Severity : uint8_t { Note, Warning, Error };

std::string_view name(Severity severity);

/// A kind of finding. Later releases keep its name.
struct Code {
  std::string_view name;  ///< "divergent-branch"
  Severity severity = Severity::Warning;
  std::string_view summary;
};

std::span<const Code> allCodes();
/// Throws an input Error if there is none of that name.
const Code& findCode(std::string_view name);

/// How much of its pass a finding is about.
struct Cost {
  /// One of `count`'s keys, such as "operations", "fragments", "helper_lanes" or "bytes_moved".
  std::string_view unit = "operations";
  double amount = 0;
  double share = 0;  ///< Of all that the pass has of that unit.
};

struct Finding {
  std::string_view code;
  /// Its code's, or lower where little is at stake or the finding rests on a guess.
  Severity severity = Severity::Warning;
  /// None for a pass that has no source text.
  std::optional<Location> location;
  std::string pass;
  /// These two are whole sentences.
  std::string message;
  std::string fix;
  Cost cost;
  std::vector<Note> related;  ///< Other places that it speaks of.
  bool isSilenced = false;    ///< By a comment. Reports leave these out.
};

/// The gravest first, and then by file and line. `count` is of `scene.frame`.
std::vector<Finding> findings(const scene::Scene& scene, const Count& count,
                              const Options& options = {});

}  // namespace matiz::study::check
