// What `check` reads besides a scene: baselines, device profiles, budgets and tolerances.

#include "fuzz/target.hpp"
#include "report/check/baseline_file.hpp"
#include "report/profile_file.hpp"
#include "study/check/budget.hpp"

void matiz::fuzz::consume(const std::string& bytes) {
  const std::string text = bytes.empty() ? "" : bytes.substr(1);
  switch (bytes[0]) {
    case 'b': study::check::parseBudget(text); break;
    case 't': study::check::parseTolerance(text); break;
    case 'p': report::findProfile(asFile("profile.json", text)); break;
    default: report::BaselineFile::read(asFile("baseline.json", bytes), false).text();
  }
}
