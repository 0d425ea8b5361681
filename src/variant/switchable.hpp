#pragma once

#include <string>
#include <vector>

#include "frame/frame.hpp"
#include "wgsl/writer.hpp"

namespace matiz::variant {

struct SwitchableShader {
  std::string name;  ///< The pipeline's, or the pass's where it has none.
  wgsl::Output wgsl;
};

/// For each pipeline, one WGSL module in which `override` switches select the variants of its
/// fragment or compute shader. With no switch set it is the shader as written.
std::vector<SwitchableShader> writeSwitchable(const frame::Frame& frame);

}  // namespace matiz::variant
