#pragma once

#include "base/source.hpp"
#include "ir/constant.hpp"

namespace matiz::wgsl::reading {

/// The value of a Number token.
ir::Constant readNumber(const SourceMap& sources, Range range);

}  // namespace matiz::wgsl::reading
