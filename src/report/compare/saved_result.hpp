#pragma once

// The JSON of `profile`, `diagnose`, `count` or `msaa`, read back as figures that can be compared.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"

namespace matiz::report::compare {

enum class Kind : uint8_t { Profile, Diagnose, Count, Msaa };

std::string_view name(Kind kind);

struct Interval {
  double low = 0;
  double high = 0;
};

struct Figure {
  enum class Unit : uint8_t { Milliseconds, Ratio, Count, Bytes };

  std::string key;  ///< "time_ms", "time_ms.4", "no_arithmetic", "fragments"
  Unit unit = Unit::Count;
  double value = 0;
  std::optional<Interval> interval;

  bool isMeasured() const { return unit == Unit::Milliseconds || unit == Unit::Ratio; }
};

struct SavedPass {
  std::string name;
  std::vector<Figure> figures;
  std::string verdict;  ///< Empty where there is none; `cause` likewise.
  std::string cause;
};

struct SavedResult {
  Kind kind = Kind::Profile;
  std::string input;
  std::string error;  ///< Of a failed run, which has nothing else.
  /// The device and back end, or for `count` the profile.
  std::string device;
  bool isSoftware = false;
  std::string size;  ///< Of the picture, where the result tells it.
  std::map<std::string, std::string> assumed;
  std::vector<SavedPass> passes;
  std::string recommendation;
};

struct SavedFile {
  std::string name;
  std::vector<SavedResult> results;  ///< Several for a folder. At least one has not failed.
};

/// Anything but results of one of those commands is an input Error that says what it is.
SavedFile parseSavedFile(const SourceFile& file);

}  // namespace matiz::report::compare
