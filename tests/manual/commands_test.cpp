// The commands and scene files that the manual shows, as it shows them, but small and on the
// simulator.

#include <cstdlib>
#include <filesystem>
#include <sstream>

#include <gmock/gmock.h>

#include "base/file.hpp"
#include "support/temp_folder.hpp"

namespace matiz {
namespace {

using testing::HasSubstr;

/// Of an option that is given twice, the last counts. tests/capture records running pages.
constexpr const char* kSmallMatiz = R"(set -e
matiz() {
  case "$1 $2" in
    'capture http'*) ;;
    capture* | compare*) "$PROGRAM" "$@" ;;
    *.matiz) "$PROGRAM" "$@" --backend sim ;;
    count* | check*) "$PROGRAM" "$@" --size 16x9 ;;
    *) "$PROGRAM" "$@" --size 16x9 --backend sim ;;
  esac
}
)";

/// Without the remark that may follow each, after three spaces.
std::vector<std::string> commandsOf(const std::string& page) {
  std::vector<std::string> commands;
  std::istringstream lines(readText(page).text);
  for (std::string line; std::getline(lines, line);) {
    for (const std::string_view start : {"    matiz ", "    scripts/run "}) {
      if (!line.starts_with(start)) continue;
      const std::string arguments = line.substr(start.size());
      commands.push_back("matiz " + arguments.substr(0, arguments.find("   ")));
    }
  }
  return commands;
}

std::string sceneBlock(int number) {
  return readText(MATIZ_BLOCKS "/scene-file-" + std::to_string(number) + ".toml").text;
}

class Manual : public testing::Test {
 protected:
  Manual() { run(readText("tests/manual/stand_ins.sh").text); }

  /// Returns all that it printed.
  std::string run(const std::string& script) const {
    folder.write("script", kSmallMatiz + script);
    const std::string shell = "export ROOT=\"$PWD\" PROGRAM='" MATIZ_PROGRAM "' && cd '" +
                              folder.path() + "' && sh script >printed 2>&1";
    EXPECT_EQ(std::system(shell.c_str()), 0) << script << '\n' << folder.read("printed");
    return folder.read("printed");
  }

  std::string runCommandsOf(const std::string& page) const {
    std::string printed;
    for (const std::string& command : commandsOf(page)) printed += run(command);
    return printed;
  }

  test::TempFolder folder;
};

TEST_F(Manual, TheReadmeLeadsToAVerdict) {
  EXPECT_THAT(runCommandsOf("README.md"), HasSubstr("Experiments, as a share of the normal time"));
}

// Whether the rewrite is kept depends on times, so only its proposal is looked for.
TEST_F(Manual, TheWalkthroughLeadsToTheBranch) {
  EXPECT_THAT(runCommandsOf("docs/walkthrough.md"),
              testing::AllOf(HasSubstr("examples/planet.glsl:10  p += "),
                             HasSubstr("branch  examples/planet.glsl:31"),
                             HasSubstr("B: after.json, count of out/planet.glsl")));
}

TEST_F(Manual, TheCommandsOfEveryOtherPageSucceed) {
  run("matiz check shaders --baseline baseline.json --update-baseline");
  std::string printed;
  for (const auto& page : std::filesystem::directory_iterator("docs")) {
    if (page.path().extension() == ".md" && page.path().stem() != "walkthrough")
      printed += runCommandsOf(page.path().string());
  }
  EXPECT_THAT(printed, testing::AllOf(HasSubstr("matiz.sarif"), HasSubstr("B: phone.json")));
}

TEST_F(Manual, WholeSceneFilesRun) {
  folder.write("solids.toml", sceneBlock(1));
  EXPECT_THAT(run("matiz count solids.toml"), HasSubstr("tonemap"));
  folder.write("toy.toml", sceneBlock(4));
  EXPECT_THAT(run("matiz count toy.toml"), HasSubstr("buffer-a"));
}

TEST_F(Manual, ThePartsOfSceneFilesRunTogether) {
  const std::string passes = R"(
[[pass]]
name = "bloom"
shader = "lit.frag"
[[pass]]
name = "taa"
shader = "everything.wgsl"
)";
  folder.write("parts.toml", sceneBlock(1) + passes + sceneBlock(3) + sceneBlock(2) +
                                 sceneBlock(5) + "[cameras.sun]\n" + sceneBlock(6));
  EXPECT_THAT(run("matiz count parts.toml"), HasSubstr("taa"));
}

}  // namespace
}  // namespace matiz
