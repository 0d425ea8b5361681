#pragma once

#include <span>

#include "cli/outcome.hpp"

namespace matiz::cli {

/// Runs the jobs in a child process, and in a fresh one after a failure that may have cost the
/// device. Prints their results, writes their files, and returns the worst exit code.
ExitCode runJobs(const Request& request, std::span<const Job> jobs);

}  // namespace matiz::cli
