#pragma once

#include "frame/frame.hpp"
#include "support/conformance.hpp"

namespace matiz::test::conformance {

/// Reads a case that must build, under its own dialect. In the frame's output, each of its draws
/// has one pixel. A case that checks no outputs gets a frame that is only fit to be loaded.
frame::Frame frameOf(const Case& item);

}  // namespace matiz::test::conformance
