#pragma once

#include <vector>

#include "frame/frame.hpp"
#include "sim/shader/program.hpp"

namespace matiz::sim {

/// The shaders of a frame's passes, each compiled once.
class Programs {
 public:
  Programs(const frame::Frame& frame, bool counts);

  const Program& operator[](const frame::Shader& shader) const;

 private:
  const Program* find(const frame::Shader& shader) const;

  std::vector<Program> programs_;
};

}  // namespace matiz::sim
