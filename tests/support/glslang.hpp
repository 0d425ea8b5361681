#pragma once

#include <span>
#include <string>
#include <vector>

#include "matiz/reflection.hpp"

namespace matiz::test {

struct GlslStage {
  Stage stage = Stage::Fragment;
  std::string text;
};

/// Whether glslangValidator is installed. Tests that need it skip where it is not.
bool hasGlslang();

/// For each stage, what glslang has against it, or "". One process judges them all.
std::vector<std::string> glslangErrors(std::span<const GlslStage> stages);

}  // namespace matiz::test
