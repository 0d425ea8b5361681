#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "frame/frame.hpp"

namespace matiz::variant::rewrite {

/// Whether one of the user's `names` means the uniform field at `path`, or a struct that has it.
bool isAmong(const std::string& path, std::span<const std::string> names);

/// By the path of each such field: the values that draws and dispatches find in it, as scalars.
/// An empty one stands for what a shader or a copy wrote. A name that means no field is an input
/// Error.
std::map<std::string, std::set<std::vector<double>>> uniformValues(
    const frame::Frame& frame, std::span<const std::string> names);

}  // namespace matiz::variant::rewrite
