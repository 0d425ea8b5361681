#pragma once

#include <vector>

#include "study/diagnose.hpp"

namespace matiz::study {

/// The few lines of the only pass's fragment or compute shader that look dearest for `cause`. None
/// where the cause is not in that shader, or the pass has several.
std::vector<Suspect> findSuspects(const frame::Frame& frame, Cause cause);

}  // namespace matiz::study
