#pragma once

#include "ir/module.hpp"

namespace matiz::ir {

/// Checks ids, scope and terminators, types and stage rules, in all that the entry points reach.
/// A failure is a bug in whatever made the module: an internal Error that points into its dump.
void validate(const Module& module);

}  // namespace matiz::ir
