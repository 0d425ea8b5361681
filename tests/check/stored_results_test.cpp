// Results as each schema's first release wrote them. These files must never be rewritten.

#include <gmock/gmock.h>

#include "base/file.hpp"
#include "report/compare/saved_result.hpp"

namespace matiz::report::compare {
namespace {

SavedResult storedResult(const std::string& command) {
  return parseSavedFile(readText("tests/check/version1/results/" + command + ".json"))
      .results.at(0);
}

double storedFigure(const SavedResult& stored, const std::string& key) {
  const std::vector<Figure>& figures = stored.passes.at(0).figures;
  return figures.at(std::ranges::find(figures, key, &Figure::key) - figures.begin()).value;
}

TEST(StoredResults, Schema1Opens) {
  for (const std::string command : {"profile", "diagnose", "count", "msaa"}) {
    EXPECT_EQ(name(storedResult(command).kind), command);
    EXPECT_EQ(storedResult(command).passes.at(0).name, "sky");
  }
  EXPECT_EQ(storedFigure(storedResult("profile"), "time_ms"), 0.032957);
  EXPECT_EQ(storedFigure(storedResult("count"), "fragments"), 32 * 32);
  EXPECT_EQ(storedFigure(storedResult("msaa"), "time_ms.1"), 0.034219);
  EXPECT_EQ(storedResult("msaa").recommendation, "use");
  EXPECT_EQ(storedResult("diagnose").passes.at(0).verdict, "neither");
}

}  // namespace
}  // namespace matiz::report::compare
