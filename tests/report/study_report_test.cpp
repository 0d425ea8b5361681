#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "report/advice.hpp"
#include "report/study_json.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"

namespace matiz::report {
namespace {

using testing::HasSubstr;
using variant::Experiment;

study::PassDiagnosis scattered() {
  return {.time = {"glass", {4.175, 4.17, 4.18}},
          .verdict = study::Verdict::Memory,
          .cause = study::Cause::Locality,
          .reason = "The reads miss the cache.",
          .experiments = {{Experiment::HalfResolution, {{1, 0.99, 1.01}}},
                          {Experiment::FewerTexels, {{0.25, 0.24, 0.26}}},
                          {Experiment::NarrowerTexels, {}, "no narrower format"}}};
}

TEST(DiagnosisText, AnswersFirstAndThenShowsTheEvidence) {
  EXPECT_THAT(text(study::Diagnosis{{scattered()}}, {}),
              testing::StartsWith(
                  "glass: memory, cause: locality\n"
                  "  4.17 ms (4.17 to 4.18), 25% of a 16.7 ms frame\n"
                  "  The reads miss the cache.\n"
                  "\n"
                  "Experiments, as a share of the normal time\n"
                  "  normal           ██████████████████████████████  1.00\n"
                  "  half resolution  ██████████████████████████████  1.00  (0.99 to 1.01)\n"
                  "  fewer texels     ███████▌                        0.25  (0.24 to 0.26)\n"
                  "  narrower texels  not run: no narrower format\n"));
}

TEST(DiagnosisText, KeepsAUsersEscapeCodesFromTheTerminal) {
  study::PassDiagnosis pass = scattered();
  pass.time.name = "a\x1b[2Jb";
  pass.suspects = {{{"\x1b", 1, 1, "// \x1b"}, 1}};
  EXPECT_THAT(text(study::Diagnosis{{pass}}, {}), Not(HasSubstr("\x1b")));
  const std::vector<scene::Assumption> assumed{{"\x1b:gain", "\x1b.png", "--set \x1b:gain=V"}};
  EXPECT_THAT(text(assumed, {}), testing::AllOf(HasSubstr(":gain"), Not(HasSubstr("\x1b"))));
  EXPECT_EQ(printable("a\u009b2J \u00a9\u015b"), "a 2J \u00a9\u015b");
}

TEST(Advice, FitsTheCauseAndLeavesOutWhatWonNothing) {
  const std::vector<std::string> advice = advise(scattered());
  EXPECT_THAT(advice.front(), testing::AllOf(HasSubstr("mipmaps"), HasSubstr("saved 75%")));
  EXPECT_THAT(advice, testing::Each(Not(HasSubstr("half resolution"))));
}

TEST(Advice, NamesTheInputToSupply) {
  EXPECT_THAT(advise({.inputsToSupply = {{"tDepth", "noise", "--texture tDepth=FILE"}}}),
              testing::ElementsAre(HasSubstr("--texture tDepth=FILE")));
}

TEST(DiagnosisJson, HasNullAndAReasonForAnExperimentThatDoesNotApply) {
  const auto pass = toJson(study::Diagnosis{{scattered()}})["passes"][0];
  EXPECT_EQ(pass["verdict"], "memory");
  EXPECT_EQ(pass["cause"], "locality");
  EXPECT_EQ(pass["interval_ms"].dump(), "[4.17,4.18]");
  EXPECT_EQ(pass["experiments"]["fewer_texels"]["ratio"], 0.25);
  EXPECT_EQ(pass["experiments"]["narrower_texels"].dump(),
            R"({"ratio":null,"reason":"no narrower format"})");
}

TEST(DeviceText, WarnsOnlyOfASoftwareDriver) {
  EXPECT_THAT(softwareWarning({.software = true}, {}), HasSubstr("SOFTWARE DRIVER"));
  EXPECT_EQ(softwareWarning({}, {}), "");
}

TEST(Terminal, WrapsUnderTheLead) {
  const std::string word(48, 'x');
  EXPECT_EQ(wrapped("- ", word + " " + word + " end"), "- " + word + " " + word + "\n  end\n");
}

}  // namespace
}  // namespace matiz::report
