#pragma once

#include <vector>

#include "wgsl/read/syntax.hpp"

namespace matiz::wgsl::reading {

/// The global declarations, each after those that it names, and otherwise as they were written.
std::vector<const Declaration*> dependencyOrder(const SourceMap& sources, const SyntaxTree& tree);

}  // namespace matiz::wgsl::reading
