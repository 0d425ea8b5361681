#include "cli/commands/commands.hpp"

namespace matiz::cli {

std::vector<std::shared_ptr<Command>> allCommands() {
  // clang-format off
  return {
      diagnoseCommand(),
      profileCommand(),
      countCommand(),
      msaaCommand(),
      optimizeCommand(),
      checkCommand(),
      compareCommand(),
      reportCommand(),
      renderCommand(),
      compileCommand(),
      captureCommand(),
      devicesCommand(),
  };
  // clang-format on
}

}  // namespace matiz::cli
