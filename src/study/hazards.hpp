#pragma once

#include <span>

#include "study/count.hpp"

namespace matiz::study {

/// Fills in the hazards of a frame's passes, and follows each towards the picture. A pass carries a
/// bad value on if it reads a resource that holds one, and writes one itself.
void traceHazards(const frame::Frame& frame, std::span<PassCount> passes);

}  // namespace matiz::study
