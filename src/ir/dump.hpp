#pragma once

#include <string>
#include <string_view>

#include "ir/module.hpp"

namespace matiz::ir {

constexpr std::string_view kDumpArrow = "  <-- here";

/// The module as text, one instruction a line, numbered in order. `marked` gets an arrow.
std::string dump(const Module& module, ValueId marked = {});

}  // namespace matiz::ir
