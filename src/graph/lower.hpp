#pragma once

#include "ir/module.hpp"
#include "matiz/build.hpp"

namespace matiz::graph {

struct Lowered {
  /// Its spans name lines of C++ files, whose text it does not have.
  ir::Module module;
  tsl::UniformDefaults defaults;
};

/// All three phases but for the text, for scenes and studies. The options' language is not used.
Lowered lower(const tsl::Program& program, const tsl::BuildOptions& options = {});

}  // namespace matiz::graph
