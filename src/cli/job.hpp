#pragma once

#include <string>
#include <vector>

#include "cli/request.hpp"

namespace matiz::cli {

/// One run of a command: on the files given, or on one shader of a folder.
struct Job {
  std::vector<std::string> paths;
  /// In a folder, what its output files are called. No two jobs share one.
  std::string name;

  bool isInFolder() const { return !name.empty(); }
  /// What messages call it: of a pair, the second file.
  std::string input() const { return paths.empty() ? "" : paths.back(); }
};

std::vector<Job> planJobs(const Request& request);

}  // namespace matiz::cli
