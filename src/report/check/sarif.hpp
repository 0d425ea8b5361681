#pragma once

#include <set>
#include <string>

#include <nlohmann/json.hpp>

namespace matiz::report {

/// A SARIF 2.1.0 log of one run of `check`. Paths inside the working folder are relative to it.
class SarifLog {
 public:
  /// `findings` as in `check`'s JSON. A file that several inputs include is reported once.
  void addFindings(const nlohmann::ordered_json& findings);
  /// An input that could not be checked.
  void addFailure(const std::string& input, const std::string& message);

  std::string text() const;

 private:
  nlohmann::ordered_json results_ = nlohmann::ordered_json::array();
  std::set<nlohmann::ordered_json> reported_;  ///< The message and the place of each result.
  nlohmann::ordered_json failures_ = nlohmann::ordered_json::array();
};

/// Throws an input Error if there is a file at `path` that is not a SARIF log.
void requireSarifPlace(const std::string& path);

}  // namespace matiz::report
