// --help and shell completion, both of which come from the lists of options.

#include <cstdlib>
#include <sstream>

#include "cli/program.hpp"

namespace matiz::cli {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;

std::vector<std::string> linesOf(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

class Help : public ProgramTest {
 protected:
  Help() {
    for (const std::string shell : {"bash", "zsh", "fish"}) {
      folder.write("scripts/" + shell, run({"completion", shell}).out);
    }
  }

  /// The lines that `shell` prints for `script`, which it must run without a complaint.
  std::vector<std::string> inShell(const std::string& shell, const std::string& script) {
    folder.write("scripts/test", script);
    const std::string command = "cd '" + folder.path() + "' && HOME=$PWD/scripts " + shell +
                                " scripts/test >scripts/out 2>scripts/err";
    EXPECT_EQ(std::system(command.c_str()), 0);
    EXPECT_EQ(folder.read("scripts/err"), "");
    return linesOf(folder.read("scripts/out"));
  }

  std::vector<std::string> bashOffers(const std::string& words) {
    return inShell("bash", "source scripts/bash; COMP_WORDS=(matiz " + words + R"sh()
      COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
      _matiz matiz "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
      for word in "${COMPREPLY[@]}"; do echo "$word"; done)sh");
  }

  static bool has(const std::string& shell) {
    return std::system(("command -v " + shell + " >/dev/null").c_str()) == 0;
  }
};

TEST_F(Help, EachCommandHasAnExampleAndCompletesItsOptions) {
  const std::vector<std::string> commands = bashOffers("''");
  EXPECT_THAT(commands, IsSupersetOf({"diagnose", "optimize", "completion", "--version"}));
  for (const std::string& command : commands) {
    if (command.starts_with('-')) continue;
    const std::string help = run({command, "--help"}).out;
    EXPECT_THAT(help, HasSubstr("Example:\n  matiz " + command + ' '));
    const std::vector<std::string> offers = bashOffers(command + " -");
    // Those of the example too, so it has none that the command lacks.
    std::istringstream words(help.substr(help.find("Example:")));
    for (std::string word; words >> word;) {
      if (word.starts_with('-')) {
        EXPECT_THAT(offers, Contains(word)) << command;
      }
    }
    for (const std::string& line : linesOf(help)) {
      if (!line.starts_with("  --")) continue;
      EXPECT_THAT(offers, Contains(line.substr(2, line.find(' ', 2) - 2))) << command;
    }
  }
}

TEST_F(Help, BashCompletesChoicesAndPaths) {
  folder.write("sky line.glsl", "");
  EXPECT_THAT(bashOffers("di"), ElementsAre("diagnose"));
  EXPECT_THAT(bashOffers("count --w"), ElementsAre("--wave"));
  EXPECT_THAT(bashOffers("render --backend ''"), ElementsAre("auto", "webgpu", "gles", "sim"));
  EXPECT_THAT(bashOffers("render --backend = g"), ElementsAre("gles"));
  EXPECT_THAT(bashOffers("render --json sk"), ElementsAre("sky line.glsl"));
  EXPECT_THAT(bashOffers("render --mesh sp"), ElementsAre("sphere"));
  EXPECT_THAT(bashOffers("compile -o s"), ElementsAre("scripts"));
  EXPECT_THAT(bashOffers("render --size ''"), IsEmpty());
  EXPECT_THAT(bashOffers("completion z"), ElementsAre("zsh"));
}

TEST_F(Help, FishCompletesChoicesAndPaths) {
  if (!has("fish")) GTEST_SKIP() << "there is no fish";
  const auto offers = [&](const std::string& words) {
    return inShell("fish --no-config",
                   "source scripts/fish; complete -C 'matiz " + words + "' | cut -f1");
  };
  EXPECT_THAT(offers("compile --to w"), ElementsAre("wgsl"));
  EXPECT_THAT(offers("count --wav"), ElementsAre("--wave"));
  EXPECT_THAT(offers("render goo"), ElementsAre("good.glsl"));
}

TEST_F(Help, ZshIsToldOfEachOption) {
  if (!has("zsh")) GTEST_SKIP() << "there is no zsh";
  EXPECT_THAT(
      inShell("zsh -f", R"(compdef() {}; _arguments() { print -rl -- "$@" }
                                   source scripts/zsh; words=(matiz render ''); CURRENT=3; _matiz)"),
      IsSupersetOf({"*--cull[Which faces to drop]:value:(none back front)",
                    "*--size[The target's size (1920x1080)]:value: ", "*:argument:_files"}));
}

TEST_F(Help, AnUnknownShellIsRefused) {
  const Result result = run({"completion", "tcsh"});
  EXPECT_EQ(result.exitCode, 2);
  EXPECT_THAT(result.err, HasSubstr("bash|zsh|fish"));
}

}  // namespace
}  // namespace matiz::cli
