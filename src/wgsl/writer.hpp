#pragma once

#include <string>
#include <vector>

#include "ir/module.hpp"
#include "matiz/reflection.hpp"

namespace matiz::wgsl {

struct Output {
  std::string text;
  Reflection reflection;
};

/// Writes all that the entry points reach as one WGSL module, in WebGPU's coordinates, that both
/// Tint and naga accept. Buffers keep the layout, and resources the bindings, that the IR gives.
Output write(ir::Module module);

}  // namespace matiz::wgsl
