#pragma once

// Running out of memory or of threads, which is no bug and must not look like one.

#include <cstdint>
#include <exception>
#include <optional>

#include "matiz/error.hpp"

namespace matiz::cli {

/// What to tell the user, if `exception` says that either ran out.
std::optional<Error> asShortage(const std::exception& exception);

/// From now on, a shortage that nothing can catch, as in a destructor or on a library's thread,
/// calls `leave` in place of aborting. It must end the process.
void onUncaughtShortage(void (*leave)());

/// The bytes that `ulimit` allows this process, where it sets a limit.
std::optional<uint64_t> memoryLimit();

}  // namespace matiz::cli
