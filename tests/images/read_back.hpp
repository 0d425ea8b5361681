#pragma once

// A frame whose shaders have been written out as text and read again, as a user who keeps the
// output of `matiz compile` would have them. Resources are bound by the reflection alone.

#include "frame/frame.hpp"

namespace matiz::test {

// Both stages of each pipeline must be in one module.
frame::Frame readBackFromGlsl(frame::Frame frame);
frame::Frame readBackFromWgsl(frame::Frame frame);

}  // namespace matiz::test
