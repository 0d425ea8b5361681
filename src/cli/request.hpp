#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "report/text.hpp"
#include "scene/options.hpp"

namespace matiz::cli {

enum class Command : uint8_t { Diagnose, Profile, Msaa, Render, Compile, Devices };

enum class Language : uint8_t { Wgsl, Glsl };

/// What the command line asks for.
struct Request {
  Command command = Command::Devices;
  std::vector<std::string> inputs;
  std::string output;  ///< From `-o` or `--emit`.
  scene::Options scene;
  Language language = Language::Wgsl;

  std::string backend = "auto";
  std::string deviceName;
  std::optional<uint32_t> loopLimit;
  double timeoutSeconds = 120;

  std::optional<uint64_t> memoryBudget;
  bool calibrate = false;

  bool json = false;
  report::TextStyle style;

  bool runsShaders() const { return command != Command::Compile && command != Command::Devices; }
};

}  // namespace matiz::cli
