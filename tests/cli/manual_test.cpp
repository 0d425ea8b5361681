// The commands that the manual shows, as it shows them, but small and on the simulator.

#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "base/file.hpp"
#include "cli/program.hpp"

namespace matiz::cli {
namespace {

using testing::HasSubstr;

/// Of an option that is given twice, the last counts.
constexpr const char* kSmallMatiz = R"(matiz() {
  case $1 in
    compare) "$PROGRAM" "$@" ;;
    count | check) "$PROGRAM" "$@" --size 16x9 ;;
    *) "$PROGRAM" "$@" --size 16x9 --backend sim ;;
  esac
}
)";

std::vector<std::string> commandsOf(const std::string& page) {
  std::vector<std::string> commands;
  std::istringstream lines(readText(page).text);
  for (std::string line; std::getline(lines, line);) {
    for (const std::string_view start : {"    matiz ", "    scripts/run "}) {
      if (line.starts_with(start)) commands.push_back("matiz " + line.substr(start.size()));
    }
  }
  return commands;
}

class Manual : public ProgramTest {
 protected:
  /// Runs them in order, in one folder, and returns all that they printed.
  std::string runCommandsOf(const std::string& page) {
    std::filesystem::create_directory_symlink(std::filesystem::absolute("examples"),
                                              folder.path("examples"));
    std::string printed;
    for (const std::string& command : commandsOf(page)) {
      folder.write("script", kSmallMatiz + command);
      const std::string shell =
          "cd '" + folder.path() + "' && PROGRAM='" MATIZ_PROGRAM "' sh script >printed 2>&1";
      EXPECT_EQ(std::system(shell.c_str()), 0) << command << '\n' << folder.read("printed");
      printed += folder.read("printed");
    }
    return printed;
  }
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

}  // namespace
}  // namespace matiz::cli
