#pragma once

#include <vector>

#include "variant/rewrite/draft.hpp"

namespace matiz::variant::rewrite {

/// Moves a fragment stage's uniform and affine work to the vertex stage; see transform/hoist. There
/// is one proposal for each program, with a bolder and a more careful choice of values as rivals.
std::vector<Proposal> proposeHoisting(const Draft& draft, const Settings& settings);

}  // namespace matiz::variant::rewrite
