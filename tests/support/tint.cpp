#include "support/tint.hpp"

#include <cstdlib>
#include <filesystem>
#include <stdexcept>

#include <fmt/core.h>

#include "base/words.hpp"
#include "support/temp_folder.hpp"

namespace matiz::test {

bool hasTint() {
  return std::filesystem::exists("node_modules/webgpu");
}

std::vector<std::string> tintErrors(std::span<const std::string> modules) {
  const TempFolder folder;
  std::string input;
  for (const std::string& module : modules) input += module + '\0';
  const std::string command = fmt::format("node tests/support/tint.mjs '{}' >'{}'",
                                          folder.write("in", input), folder.path("out"));
  const int status = std::system(command.c_str());
  const std::string output = folder.read("out");
  const std::vector<std::string_view> errors = split(output, '\0');
  if (status != 0 || errors.size() != modules.size() + 1) {
    throw std::runtime_error("tests/support/tint.mjs did not judge every module");
  }
  return {errors.begin(), errors.end() - 1};
}

}  // namespace matiz::test
