#pragma once

#include <memory_resource>
#include <vector>

#include "wgsl/read/token.hpp"

namespace matiz::wgsl::reading {

/// The tokens of `file`, and then an End. The `<` and `>` of template lists are told from the
/// operators here. Names are kept in `memory`.
std::vector<Token> tokenize(const SourceMap& sources, Range file,
                            std::pmr::memory_resource& memory);

}  // namespace matiz::wgsl::reading
