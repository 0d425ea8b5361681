#pragma once

#include <optional>

#include "cli/request.hpp"

namespace matiz::cli {

/// Gives nothing where it has printed the help or the version. Wrong usage is an input Error.
std::optional<Request> parseArguments(int argc, const char* const* argv);

}  // namespace matiz::cli
