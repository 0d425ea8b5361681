#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "report/compare/comparison.hpp"
#include "support/errors.hpp"

namespace matiz::report::compare {
namespace {

using nlohmann::json;
using testing::HasSubstr;

json timed(const std::string& name, double ms, double spread = 0.001) {
  return {{"name", name}, {"time_ms", ms}, {"interval_ms", {ms - spread, ms + spread}}};
}

json result(const std::vector<json>& passes, const json& more = json::object()) {
  json all{{"schema", 1},
           {"assumed", json::array()},
           {"passes", passes},
           {"device", {{"name", "GPU"}, {"backend", "webgpu"}, {"software", false}}}};
  all.merge_patch(more);
  return all;
}

struct Compared {
  Compared(const std::string& textA, const std::string& textB) {
    const SavedFile a = parseSavedFile({"a.json", textA});
    const SavedFile b = parseSavedFile({"b.json", textB});
    const Comparison comparison = compare(a, b);
    data = toJson(comparison);
    words = text(comparison, {});
  }

  const nlohmann::ordered_json& figure(const std::string& key, size_t pass = 0) const {
    return data.at("passes").at(pass).at("figures").at(key);
  }

  nlohmann::ordered_json data;
  std::string words;
};

Compared compared(const json& a, const json& b) {
  return {a.dump(), b.dump(2)};
}

TEST(Compare, ARatioHasTheIntervalOfBothRuns) {
  const Compared both = compared(result({timed("old", 4, 1)}), result({timed("new", 2, 0.5)}));
  EXPECT_EQ(both.figure("time_ms").at("ratio"), 0.5);
  EXPECT_EQ(both.figure("time_ms").at("interval").at(0), 1.5 / 5);
  EXPECT_EQ(both.figure("time_ms").at("interval").at(1), 2.5 / 3);
  EXPECT_THAT(both.words, HasSubstr("0.50 (0.30 to 0.83)  faster"));
}

TEST(Compare, NoiseIsNoGain) {
  const auto change = [](const json& pass, const json& more = json::object()) {
    return compared(result({timed("a", 4)}), result({pass}, more)).figure("time_ms").at("change");
  };
  EXPECT_EQ(change(timed("a", 4)), "same");
  EXPECT_EQ(change(timed("a", 3.96)), "same");
  EXPECT_EQ(change(timed("a", 3, 1)), "same");
  EXPECT_EQ(change(timed("a", 3)), "lower");
  EXPECT_EQ(change(timed("a", 5)), "higher");
  EXPECT_EQ(change(timed("a", 3), {{"device", {{"software", true}}}}), "same");
}

TEST(Compare, PassesMatchByNameAndVerdictsMayDiffer) {
  const auto diagnosed = [](const std::string& name, const char* verdict, const json& cause,
                            double ratio) {
    json pass = timed(name, 1);
    pass.update(
        {{"verdict", verdict},
         {"cause", cause},
         {"experiments",
          {{"no_arithmetic", {{"ratio", ratio}}}, {"fewer_texels", {{"ratio", nullptr}}}}}});
    return pass;
  };
  const Compared both = compared(result({diagnosed("sky", "compute", "arithmetic", 0.1),
                                         diagnosed("blur", "compute", "arithmetic", 0.4),
                                         diagnosed("gone", "inconclusive", nullptr, 1)}),
                                 result({diagnosed("blur", "memory", "bandwidth", 0.95),
                                         diagnosed("sky", "compute", "arithmetic", 0.1)}));
  EXPECT_EQ(both.data.at("passes").at(0).at("verdicts_differ"), false);
  EXPECT_EQ(both.data.at("passes").at(1).at("verdicts_differ"), true);
  EXPECT_EQ(both.figure("no_arithmetic", 1).at("b"), 0.95);
  EXPECT_EQ(both.data.at("unmatched").at(0).at("pass"), "gone");
  EXPECT_EQ(both.data.at("totals").at("time_ms").at("a"), 3);
  EXPECT_THAT(both.words, HasSubstr("The verdicts differ in 1 of 2 passes."));
}

TEST(Compare, ThePagesResultHasASizeAndNoInput) {
  const json page =
      result({timed("sky", 8)},
             {{"size", {1280, 720}}, {"device", {{"name", "Phone"}, {"backend", "webgl2"}}}});
  const Compared both = compared(result({timed("sky", 1)}, {{"input", "sky.glsl"}}), page);
  EXPECT_EQ(both.figure("time_ms").at("ratio"), 8);
  EXPECT_EQ(both.data.at("b").at("device"), "Phone, webgl2");
  EXPECT_THAT(both.words, HasSubstr("1280x720 in B"));
}

TEST(Compare, FoldersMatchByFileName) {
  const auto line = [](const std::string& input, double ms) {
    return result({timed("p", ms)}, {{"input", input}}).dump() + "\n";
  };
  const std::string failed = R"({"schema": 1, "input": "new/c.glsl", "error": "oops"})";
  const Compared both(line("old/a.glsl", 1) + line("old/b.glsl", 1) + line("old/c.glsl", 1),
                      line("new/b.glsl", 8) + line("new/a.glsl", 2) + failed);
  EXPECT_EQ(both.figure("time_ms").at("b"), 2);
  EXPECT_DOUBLE_EQ(both.data.at("geometric_mean"), 4);
  EXPECT_EQ(both.data.at("unmatched").at(0).at("reason"), "failed in B");
}

TEST(Compare, Multisampling) {
  const auto msaa = [](double ms, const char* advice) {
    const json pass{{"name", "a"},
                    {"memory_bytes", {{"1", 4}, {"4", 16}}},
                    {"fragments", {{"1", nullptr}, {"4", nullptr}}},
                    {"time_ms", {{"1", 1}, {"4", ms}}},
                    {"interval_ms", {{"1", {1, 1}}, {"4", {ms, ms}}}}};
    return result({pass}, {{"recommendation", advice}});
  };
  const Compared both = compared(msaa(1.1, "use"), msaa(3.3, "avoid"));
  EXPECT_EQ(both.figure("time_ms.1").at("change"), "same");
  EXPECT_EQ(both.figure("time_ms.4").at("change"), "higher");
  EXPECT_THAT(both.words, HasSubstr("The recommendations differ: use in A, and avoid in B."));
}

TEST(Compare, WarnsOfOtherAssumptions) {
  const auto at = [](const char* size, const char* name = "size") {
    return result({timed("a", 1)},
                  {{"assumed", json::array({json{{"name", name}, {"value", size}}})}});
  };
  EXPECT_THAT(compared(at("640x360"), at("1920x1080")).words,
              HasSubstr("640x360 in A, and 1920x1080 in B"));
  EXPECT_THAT(compared(at("1", "gain"), at("2", "gain")).words, HasSubstr("'gain': 1 in A"));
  EXPECT_THAT(compared(at("640x360"), at("640x360")).data.at("warnings"), testing::IsEmpty());
}

TEST(Compare, SaysWhatIsWrongWithAFile) {
  const auto error = [](const std::string& b) {
    return test::errorFrom([&] { Compared(result({timed("a", 1), timed("b", 1)}).dump(), b); });
  };
  EXPECT_THAT(error(""), HasSubstr("'b.json' is empty"));
  EXPECT_THAT(error("{\"schema\": 1,\n oops"), HasSubstr("b.json:2:2: error: this is not JSON"));
  EXPECT_THAT(error("[1]"), HasSubstr("not a result of Matiz"));
  EXPECT_THAT(error(std::string(100'000, '[')), HasSubstr("ends too early"));
  EXPECT_THAT(error(R"({"schema": 2})"), HasSubstr("update Matiz"));
  EXPECT_THAT(error(R"({"schema": 1, "findings": []})"), HasSubstr("a result of 'check'"));
  EXPECT_THAT(error(R"({"schema": 1, "error": "no device"})"), HasSubstr("failed: no device"));
  EXPECT_THAT(error(result({{{"name", "a"}, {"fragments", 1}}}).dump()),
              HasSubstr("one of 'count'"));
  EXPECT_THAT(error(result({{{"name", "a"}, {"time_ms", "1"}}}).dump()),
              HasSubstr("passes[0].time_ms must be a number"));
  EXPECT_THAT(error(result({timed("c", 1)}).dump()), HasSubstr("no pass in common"));
}

}  // namespace
}  // namespace matiz::report::compare
