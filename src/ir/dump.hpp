#pragma once

#include <string>

#include "ir/module.hpp"

namespace matiz::ir {

/// The module as text, one instruction a line, numbered in order. `marked` gets an arrow.
std::string dump(const Module& module, ValueId marked = {});

}  // namespace matiz::ir
