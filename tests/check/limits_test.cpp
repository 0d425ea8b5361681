// Budgets and baselines.

#include <nlohmann/json.hpp>

#include "base/file.hpp"
#include "check/checked.hpp"
#include "report/check/baseline_file.hpp"
#include "report/count_report.hpp"
#include "study/check/budget.hpp"
#include "support/errors.hpp"

namespace matiz::study::check {
namespace {

class Limits : public Checked {
 protected:
  /// `passes` of them, called a, b and so on, each with that many sines.
  void draw(int sines, int passes = 1) {
    folder.write("s.frag", "void main() { vec4 c = gl_FragCoord;\nfor (int i = 0; i < " +
                               std::to_string(sines) + "; i++) c = sin(c);\ngl_FragColor = c; }");
    std::string text = "version = 1\n";
    for (int i = 0; i < passes; ++i)
      text += std::string("[[pass]]\nshader = 's.frag'\nname = '") + "abc"[i] + "'\n";
    run("scene.toml", text);
    found.clear();
  }

  size_t overruns(std::string_view text) {
    found.clear();
    applyBudget(parseBudget(text), counts, found);
    return found.size();
  }

  std::string errorReading(std::string_view text, bool isToBeRewritten = false) const {
    return test::errorFrom(
        [&] { report::BaselineFile::read(folder.write("b.json", text), isToBeRewritten); });
  }
};

TEST_F(Limits, MeasuresAreTheNumbersOfCountsJson) {
  options.mesh = "sphere";
  options.samples = 4;
  image("c = texture(iChannel0, p); if (c.r < .5) discard; c = sqrt(c - .7);");
  const nlohmann::ordered_json json = report::toJson(counts).at("passes").at(0);
  const Measures values = measure(counts.passes[0]);
  for (const auto& [key, value] : json.items()) {
    if (!value.is_number() || key == "samples") continue;
    EXPECT_EQ(values.at(key), value) << key;
  }
  EXPECT_EQ(values.at("hazards"), json.at("hazards").size());
}

TEST_F(Limits, ABudgetIsOfEachPassOfOneOrOfTheFrame) {
  draw(4, 2);
  EXPECT_EQ(overruns("fragments=1024"), 0);
  EXPECT_EQ(overruns("fragments=1023"), 2);
  EXPECT_EQ(overruns("b:fragments=1k"), 1);
  EXPECT_EQ(first().message, "In 'b', fragments is 1,024, and the budget is 1,000.");
  EXPECT_EQ(first().location->line, 2);
  EXPECT_EQ(overruns("frame.fragments=2047"), 1);
  EXPECT_EQ(overruns("frame.overdraw=1"), 0);
  EXPECT_EQ(overruns("bytes_moved=4KiB"), 0);
  EXPECT_EQ(overruns("bytes_moved=4kB"), 2);
}

TEST(Budget, SaysWhatIsWrong) {
  const auto error = [](std::string_view text) {
    return test::errorFrom([&] { parseBudget(text); });
  };
  EXPECT_THAT(error("fragments"), HasSubstr("KEY=MAX"));
  EXPECT_THAT(error("fragment=1"), HasSubstr("did you mean 'fragments'"));
  EXPECT_THAT(error("time_ms=1"), HasSubstr("helper_lanes"));
  for (const char* bad : {"flops=", "flops=-1", "flops=nan", "flops=1MB", "=1"})
    EXPECT_NE(error(bad), "") << bad;
}

TEST_F(Limits, GrowthPastTheTolerance) {
  draw(20);
  const Record before = recordOf(scene.frame, counts);
  EXPECT_THAT(applyBaseline(before, counts, 0, found), IsEmpty());
  draw(21);
  EXPECT_THAT(applyBaseline(before, counts, parseTolerance("6%"), found), IsEmpty());
  applyBaseline(before, counts, parseTolerance("0.04"), found);
  EXPECT_THAT(first().message, HasSubstr("'a' has grown by more than 4%: operations from"));
  draw(10);
  EXPECT_THAT(applyBaseline(before, counts, 0, found), testing::SizeIs(2));
  EXPECT_THAT(found, IsEmpty()) << "less is no error";
  draw(20, 2);
  applyBaseline(before, counts, 0.5, found);
  EXPECT_THAT(first().message, HasSubstr("The frame has grown"));
}

TEST_F(Limits, VersionOneStillOpensAndIsWrittenTheSame) {
  const std::string path = "tests/check/version1/baseline.json";
  const report::BaselineFile file = report::BaselineFile::read(path, false);
  EXPECT_EQ(file.text(), readText(path).text);
  const Record* record = file.find("tests/check/version1/shaders/sky.glsl", {});
  ASSERT_NE(record, nullptr);
  options.size = {32, 64};
  run("sky.glsl", "void mainImage(out vec4 c, vec2 p) { c = vec4(1); }");
  applyBaseline(*record, counts, 0.02, found);
  EXPECT_THAT(first().message, HasSubstr("fragments from 1,024 to 2,048 (+100.0%)"));
  EXPECT_EQ(file.find("copy/sky.glsl", recordOf(scene.frame, counts)), record);
  EXPECT_EQ(file.find("copy/sea.glsl", recordOf(scene.frame, counts)), nullptr);
}

TEST_F(Limits, ABadBaselineIsRefusedAndNotRewritten) {
  EXPECT_THAT(errorReading(R"({"matiz_baseline": 2})", true), HasSubstr("version 2"));
  EXPECT_THAT(errorReading(R"({"name": "package"})", true), HasSubstr("not a baseline"));
  EXPECT_THAT(errorReading("{\n<<<<<<< HEAD\n"), HasSubstr("b.json:2:1: error: this is not JSON"));
  EXPECT_THAT(
      errorReading(
          R"({"matiz_baseline": 1, "inputs": {"a": {"passes": [{"name": "a", "flops": "9"}]}}})"),
      HasSubstr("inputs.a.passes[0].flops must be a number"));
  EXPECT_THAT(errorReading(""), HasSubstr("--update-baseline makes one"));
}

}  // namespace
}  // namespace matiz::study::check
