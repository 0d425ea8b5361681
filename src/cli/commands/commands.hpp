#pragma once

#include <memory>

#include "cli/command.hpp"

namespace matiz::cli {

std::shared_ptr<Command> diagnoseCommand();
std::shared_ptr<Command> profileCommand();
std::shared_ptr<Command> countCommand();
std::shared_ptr<Command> msaaCommand();
std::shared_ptr<Command> optimizeCommand();
std::shared_ptr<Command> checkCommand();
std::shared_ptr<Command> compareCommand();
std::shared_ptr<Command> reportCommand();
std::shared_ptr<Command> renderCommand();
std::shared_ptr<Command> compileCommand();
std::shared_ptr<Command> captureCommand();
std::shared_ptr<Command> devicesCommand();
std::shared_ptr<Command> completionCommand();

}  // namespace matiz::cli
