#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "base/file.hpp"
#include "cli/job.hpp"

namespace matiz::cli {

enum ExitCode : uint8_t { kDone = 0, kOverBudget = 1, kBadInput = 2, kFailed = 3 };

/// All that a job does to the world. The child works it out, and the parent carries it out.
struct Outcome {
  ExitCode exitCode = kDone;
  std::string standardOutput;
  std::string standardError;
  std::vector<OutputFile> files;
  std::string memo;  ///< For Command::finish. A failure has none.
};

/// `keys` on one line, after those that every result has.
std::string jsonLine(const Job& job, const nlohmann::ordered_json& keys);

Outcome failure(const Job& job, const std::exception& exception, bool json);

void print(const Outcome& outcome);

}  // namespace matiz::cli
