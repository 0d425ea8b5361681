#pragma once

#include "variant/experiment.hpp"

namespace matiz::variant {

/// The pass as it would be on a screen of half the pixels each way. Targets, inputs and dispatches
/// that follow the screen are halved; a shadow map or a fixed grid stays. Inputs left at full size
/// would be read with gaps.
Variant halfResolution(const frame::Frame& frame);

/// For a pass that does not follow the screen: its own target or dispatch halved.
Variant halfTarget(const frame::Frame& frame);

}  // namespace matiz::variant
