#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "base/error.hpp"
#include "cli/arguments.hpp"
#include "cli/command.hpp"
#include "cli/shortage.hpp"
#include "cli/supervisor.hpp"
#include "cli/terminal.hpp"

// NOLINTNEXTLINE(bugprone-exception-escape): only JSON of an invalid type would throw in failure().
int main(int argc, char** argv) {
  using namespace matiz::cli;
  onUncaughtShortage([] {
    std::fputs("error: out of memory\n", stderr);
    std::_Exit(kFailed);
  });
  try {
    std::optional<Request> request = parseArguments(argc, argv);
    if (!request) return kDone;
    request->style.color = wantsColor();
    const ExitCode exitCode = runJobs(*request, request->command->plan(*request));
    if (std::ferror(stdout) != 0) throw matiz::inputError("cannot write to standard output");
    return exitCode;
  } catch (const std::exception& exception) {
    const bool json = std::find(argv, argv + argc, std::string_view("--json")) != argv + argc;
    const Outcome outcome = failure({}, exception, json);
    print(outcome);
    return outcome.exitCode;
  }
}
