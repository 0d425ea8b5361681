#pragma once

#include <map>
#include <string>

#include "ir/module.hpp"

namespace matiz::transform {

/// Turns each override that is among `values`, or has a default, into a Let, so that what depends
/// on it can be folded.
void fixOverrides(ir::Module& module, const std::map<std::string, double>& values);

}  // namespace matiz::transform
