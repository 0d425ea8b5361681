// What `compare` reads: the JSON of earlier runs.

#include <nlohmann/json.hpp>

#include "base/encoding.hpp"
#include "fuzz/target.hpp"
#include "report/compare/comparison.hpp"

void matiz::fuzz::consume(const std::string& bytes) {
  using namespace report::compare;
  const SavedFile file = parseSavedFile({"a.json", decodeText(bytes).value_or("")});
  const Comparison comparison = compare(file, file);
  text(comparison, {});
  toJson(comparison);
}
