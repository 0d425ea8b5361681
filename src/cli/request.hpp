#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "report/text.hpp"
#include "scene/options.hpp"
#include "sim/profile.hpp"

namespace matiz::cli {

class Command;

/// What the command line asks for, less the options that the command itself holds.
struct Request {
  std::shared_ptr<const Command> command;
  std::vector<std::string> inputs;
  std::string output;  ///< From `-o`, `--emit` or `--maps`.
  scene::Options scene;

  std::string backend = "auto";
  std::string deviceName;
  std::optional<uint32_t> loopLimit;
  double timeoutSeconds = 120;

  sim::DeviceProfile profile;
  std::optional<uint32_t> waveLanes;  ///< In place of the profile's.
  std::optional<uint64_t> stepLimit;

  bool json = false;
  report::TextStyle style;
};

}  // namespace matiz::cli
