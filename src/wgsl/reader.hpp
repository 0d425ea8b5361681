#pragma once

#include <span>

#include "base/source.hpp"
#include "ir/module.hpp"

namespace matiz::wgsl {

/// Reads WGSL into a module in WebGPU's coordinates, with all its entry points in order.
///
/// Each file is a WGSL module of its own, with its own names, as when the vertex and the fragment
/// stage are in two files.
ir::Module read(std::span<const SourceFile> files);

}  // namespace matiz::wgsl
