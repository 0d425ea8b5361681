#pragma once

// Scripts with which shells complete every command, option and choice.

#include <string>

namespace matiz::cli {

std::string bashCompletion();
std::string zshCompletion();
std::string fishCompletion();

}  // namespace matiz::cli
