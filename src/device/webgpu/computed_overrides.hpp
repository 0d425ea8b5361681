#pragma once

// An override's default may be any expression of other overrides. wgpu-native can evaluate few
// built-in functions there, so such defaults are computed here and given like any other value.

#include <map>
#include <string>

#include "frame/frame.hpp"

namespace matiz::device::webgpu {

/// Returns whether there were any.
bool dropComputedDefaults(ir::Module& module);

/// The value of each override of `shader` that has one, by name.
std::map<std::string, double> computeOverrides(const frame::Shader& shader);

}  // namespace matiz::device::webgpu
