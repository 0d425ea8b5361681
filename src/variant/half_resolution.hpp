#pragma once

#include "variant/experiment.hpp"

namespace matiz::variant {

/// The same picture on half the pixels each way. Inputs of the target's size, or of a half or a
/// quarter of it, are halved too: left at full size they would be read with gaps.
Variant halfResolution(const frame::Frame& frame);

}  // namespace matiz::variant
