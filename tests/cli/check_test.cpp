#include <filesystem>

#include "cli/program.hpp"

namespace matiz::cli {
namespace {

using testing::HasSubstr;

class CheckCommand : public ProgramTest {
 protected:
  CheckCommand() {
    hideWebGpu();
    hideGles();
  }

  Result check(Arguments arguments) {
    arguments.insert(arguments.begin(), {"check", "--size", "16x8"});
    return run(arguments);
  }

  static constexpr const char* kRoot =
      "void mainImage(out vec4 c, vec2 p) {\n  c = vec4(sqrt(p.x - 4.));\n}\n";
  static constexpr const char* kHeavier =
      "void mainImage(out vec4 c, vec2 p) { c = sin(cos(sin(cos(p.xyxy)))); }\n";
};

TEST_F(CheckCommand, OnlyAnErrorFailsUnlessTold) {
  folder.write("root.glsl", kRoot);
  const Result result = check({"root.glsl", "--json"});
  EXPECT_EQ(result.exitCode, 0) << result.err;
  const nlohmann::json finding = result.json().at("findings").at(0);
  EXPECT_EQ(finding.at("code"), "undefined-result");
  EXPECT_EQ(finding.at("severity"), "warning");
  EXPECT_EQ(finding.at("file"), "root.glsl");
  EXPECT_EQ(finding.at("line"), 2);
  EXPECT_EQ(finding.at("cost").at("amount"), 32);
  EXPECT_THAT(check({"root.glsl"}).out, testing::StartsWith("root.glsl:2:12: warning: "));
  EXPECT_EQ(check({"root.glsl", "--fail-on", "warning"}).exitCode, 1);
  EXPECT_EQ(check({"root.glsl", "--fail-on", "warning", "--ignore", "undefined-result"}).exitCode,
            0);

  folder.write("lost.vert", "void main() {}");
  folder.write("lost.frag", "void main() { gl_FragColor = vec4(1); }");
  EXPECT_EQ(check({"lost.vert"}).exitCode, 1);
  EXPECT_EQ(check({"bad.glsl"}).exitCode, 2);
}

TEST_F(CheckCommand, Budgets) {
  EXPECT_EQ(check({"good.glsl", "--budget", "fragments=128"}).exitCode, 0);
  const Result over =
      check({"good.glsl", "--budget", "quads=99", "--budget", "fragments=127", "--json"});
  EXPECT_EQ(over.exitCode, 1);
  EXPECT_EQ(over.json().at("findings").at(0).at("code"), "over-budget");
  EXPECT_EQ(over.json().at("budgets").at(1).at("value"), 128);
  EXPECT_EQ(check({"good.glsl", "--budget", "nope=1"}).exitCode, 2);
  EXPECT_EQ(check({"good.glsl", "--budget", "nope:quads=1"}).exitCode, 2);
  folder.write("shaders/a.glsl", kGood);
  folder.write("shaders/b.glsl", kGood);
  EXPECT_EQ(check({"shaders", "--budget", "b:quads=99"}).exitCode, 0);
  EXPECT_EQ(check({"shaders", "--budget", "nope:quads=1"}).exitCode, 2);
}

TEST_F(CheckCommand, AFoldersBaseline) {
  folder.write("shaders/a.glsl", kGood);
  folder.write("shaders/b.glsl", kGood);
  const Arguments held{"shaders", "--baseline", "ci/base.json", "--json"};
  const Arguments update{"shaders", "--baseline", "ci/base.json", "--update-baseline"};
  const auto recorded = [&] {
    return nlohmann::json::parse(folder.read("ci/base.json")).at("inputs");
  };
  EXPECT_EQ(check(held).exitCode, 2);
  EXPECT_EQ(check(update).exitCode, 0);
  EXPECT_EQ(check(held).exitCode, 0);

  folder.write("shaders/b.glsl", kHeavier);
  folder.write("shaders/c.glsl", kGood);
  const Result grown = check(held);
  EXPECT_EQ(grown.exitCode, 1);
  EXPECT_THAT(grown.jsonLines().at(0).at("findings"), testing::IsEmpty());
  EXPECT_EQ(grown.jsonLines().at(1).at("findings").at(0).at("code"), "over-baseline");
  EXPECT_EQ(grown.jsonLines().at(2).at("baseline").at("recorded"), false);
  EXPECT_EQ(check({"./shaders/b.glsl", "--baseline", "ci/base.json"}).exitCode, 1);
  EXPECT_EQ(check({"shaders", "--baseline", "ci/base.json", "--tolerance", "900%"}).exitCode, 0);
  EXPECT_EQ(check({"good.glsl", "--baseline", "ci/base.json"}).exitCode, 2);

  // A file that fails keeps its record, and one that is gone loses it.
  const nlohmann::json before = recorded().at("../shaders/b.glsl");
  folder.write("shaders/b.glsl", kBad);
  std::filesystem::remove(folder.path("shaders/a.glsl"));
  EXPECT_EQ(check(update).exitCode, 2);
  EXPECT_EQ(recorded().at("../shaders/b.glsl"), before);
  EXPECT_FALSE(recorded().contains("../shaders/a.glsl"));
  EXPECT_TRUE(recorded().contains("../shaders/c.glsl"));
}

TEST_F(CheckCommand, CountsJsonIsABaselineAndCompares) {
  folder.write("before.json", run({"count", "good.glsl", "--size", "16x8", "--json"}).out);
  EXPECT_EQ(check({"good.glsl", "--baseline", "before.json"}).exitCode, 0);
  folder.write("good.glsl", kHeavier);
  EXPECT_EQ(check({"good.glsl", "--baseline", "before.json"}).exitCode, 1);

  const std::string after = run({"count", "good.glsl", "--size", "16x16", "--json"}).out;
  const Result result = run({"compare", "before.json", "-", "--json"}, after);
  EXPECT_EQ(result.json().at("schema"), 1);
  EXPECT_EQ(result.json().at("passes").at(0).at("figures").at("fragments").at("ratio"), 2);
  EXPECT_EQ(run({"compare", "before.json"}).exitCode, 2);
  EXPECT_EQ(run({"compare", "before.json", "good.glsl"}).exitCode, 2);
}

TEST_F(CheckCommand, OneSarifLogForAFolder) {
  folder.write("my shaders/a#1.glsl", kRoot);
  folder.write("my shaders/b.glsl", kBad);
  EXPECT_EQ(check({"my shaders", "--sarif", "out.sarif"}).exitCode, 2);
  const nlohmann::json log = nlohmann::json::parse(folder.read("out.sarif"));
  EXPECT_EQ(log.at("version"), "2.1.0");
  const nlohmann::json& run = log.at("runs").at(0);
  EXPECT_EQ(run.at("invocations").at(0).at("executionSuccessful"), false);
  const nlohmann::json& result = run.at("results").at(0);
  EXPECT_EQ(
      run.at("tool").at("driver").at("rules").at(result.at("ruleIndex").get<size_t>()).at("id"),
      "undefined-result");
  const nlohmann::json& place = result.at("locations").at(0).at("physicalLocation");
  EXPECT_EQ(place.at("artifactLocation").at("uri"), "my%20shaders/a%231.glsl");
  EXPECT_EQ(place.at("region").at("startLine"), 2);
  EXPECT_EQ(check({"my shaders", "--sarif", "-"}).json(), log);
}

TEST_F(CheckCommand, SarifHasAFindingInASharedIncludeOnce) {
  folder.write("root.inc", kRoot);
  for (const char* name : {"in/a.glsl", "in/b.glsl"})
    folder.write(name, "#include \"../root.inc\"\n");
  const auto results = [&](const std::string& input) {
    return check({input, "--sarif", "-"}).json().at("runs").at(0).at("results");
  };
  const nlohmann::json ofOne = results("in/a.glsl");
  EXPECT_THAT(ofOne, testing::Not(testing::IsEmpty()));
  EXPECT_EQ(results("in"), ofOne);
}

TEST_F(CheckCommand, WritesOverNoOtherFile) {
  EXPECT_THAT(check({"--sarif", "bad.glsl", "good.glsl"}).err, HasSubstr("would be lost"));
  EXPECT_EQ(check({"good.glsl", "--baseline", "bad.glsl", "--update-baseline"}).exitCode, 2);
  EXPECT_EQ(folder.read("bad.glsl"), kBad);
}

}  // namespace
}  // namespace matiz::cli
