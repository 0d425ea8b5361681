#pragma once

#include "frame/frame.hpp"

namespace matiz::frame {

/// Throws an input Error, naming the pass and the resource, for whatever no device would run.
void validate(const Frame& frame);

}  // namespace matiz::frame
