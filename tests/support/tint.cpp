#include "support/tint.hpp"

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include <unistd.h>

namespace matiz::test {

bool hasTint() {
  return std::filesystem::exists("node_modules/webgpu");
}

std::vector<std::string> tintErrors(std::span<const std::string> modules) {
  const std::filesystem::path input =
      std::filesystem::temp_directory_path() / ("matiz-tint-" + std::to_string(getpid()));
  {
    std::ofstream file(input, std::ios::binary);
    for (const std::string& module : modules) file << module << '\0';
  }
  FILE* node = popen(("node tests/support/tint.mjs '" + input.string() + "'").c_str(), "r");
  if (node == nullptr) throw std::runtime_error("cannot start node");
  std::vector<std::string> errors(1);
  for (int c = fgetc(node); c != EOF; c = fgetc(node)) {
    if (c == '\0') {
      errors.emplace_back();
    } else {
      errors.back() += static_cast<char>(c);
    }
  }
  errors.pop_back();
  const int status = pclose(node);
  std::filesystem::remove(input);
  if (status != 0 || errors.size() != modules.size()) {
    throw std::runtime_error("tests/support/tint.mjs did not judge every module");
  }
  return errors;
}

}  // namespace matiz::test
