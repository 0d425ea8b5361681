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
      completionCommand(),
  };
  // clang-format on
}

OptionList optionsOf(Command& command, Request& request) {
  OptionList options;
  options.addFlag("--json", "One JSON object on standard output", request.json);
  command.addOptions(options, request);
  return options;
}

}  // namespace matiz::cli
