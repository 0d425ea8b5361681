#include "support/glslang.hpp"

#include <cstdlib>
#include <sstream>
#include <stdexcept>

#include <fmt/core.h>

#include "support/temp_folder.hpp"

namespace matiz::test {

bool hasGlslang() {
  static const bool kIsInstalled = std::system("command -v glslangValidator >/dev/null") == 0;
  return kIsInstalled;
}

std::vector<std::string> glslangErrors(std::span<const GlslStage> stages) {
  if (stages.empty()) return {};
  const TempFolder folder;
  for (size_t i = 0; i < stages.size(); ++i) {
    folder.write(fmt::format("{:06}.{}", i, stages[i].stage == Stage::Vertex ? "vert" : "frag"),
                 stages[i].text);
  }
  const std::string command = "cd '" + folder.path() + "' && glslangValidator [0-9]* >log 2>&1";
  const bool isAccepted = std::system(command.c_str()) == 0;

  // Of several files, it prints each one's name and then its messages.
  std::vector<std::string> errors(stages.size());
  std::istringstream log(folder.read("log"));
  size_t current = 0;
  bool hasErrors = false;
  for (std::string line; std::getline(log, line);) {
    if (line.starts_with("ERROR")) {
      errors.at(current) += line + '\n';
      hasErrors = true;
    } else if (line.ends_with(".vert") || line.ends_with(".frag")) {
      current = std::stoul(line);
    }
  }
  if (isAccepted == hasErrors) throw std::runtime_error("glslangValidator: " + folder.read("log"));
  return errors;
}

}  // namespace matiz::test
