#pragma once

// Two results side by side. A is the one before, and ratios are B over A.

#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "report/compare/saved_result.hpp"
#include "report/text.hpp"

namespace matiz::report::compare {

enum class Change : uint8_t { Same, Lower, Higher };

std::string_view name(Change change);

struct FigurePair {
  Figure a;
  Figure b;
  std::optional<double> ratio;  ///< None where A is 0.
  /// From the ends of both intervals that lie furthest apart.
  std::optional<Interval> interval;
  /// A measurement is the Same unless that interval lies beyond what two runs differ by anyway.
  Change change = Change::Same;
};

struct PassPair {
  std::string input;  ///< Empty unless a file holds several results.
  const SavedPass* a = nullptr;
  const SavedPass* b = nullptr;
  std::vector<FigurePair> figures;

  bool hasVerdicts() const { return !a->verdict.empty() && !b->verdict.empty(); }
  bool verdictsDiffer() const {
    return hasVerdicts() && (a->verdict != b->verdict || a->cause != b->cause);
  }
};

/// An input, or a pass of one, that could not be compared.
struct Unmatched {
  std::string input;
  std::string pass;
  std::string reason;
};

/// It points into the two files.
struct Comparison {
  const SavedFile* fileA = nullptr;
  const SavedFile* fileB = nullptr;
  /// The first pair of results, which speaks for the kinds and devices.
  const SavedResult* a = nullptr;
  const SavedResult* b = nullptr;
  size_t inputs = 0;
  /// The ratio within which measurements count as equal.
  double noise = 1;

  std::vector<PassPair> passes;
  std::vector<FigurePair>
      totals;  ///< Of one input with several passes: sums over all of each side.
  /// Of several inputs: of the ratios of their times, or for `count` their operations.
  std::optional<double> geometricMean;
  std::vector<Unmatched> unmatched;
  std::vector<std::string> warnings;
};

/// Results that have nothing to compare are an input Error.
Comparison compare(const SavedFile& a, const SavedFile& b);

std::string text(const Comparison& comparison, const TextStyle& style);
nlohmann::ordered_json toJson(const Comparison& comparison);

}  // namespace matiz::report::compare
