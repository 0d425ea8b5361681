#pragma once

#include "frame/frame.hpp"
#include "sim/counts.hpp"

namespace matiz::variant::rewrite {

/// The simulator's counts for a few tiles of each pass, and for all its triangles. They say what is
/// worth proposing, and prove nothing: a pass reads only what the sample of the last one wrote.
sim::FrameCounts sampleCounts(const frame::Frame& frame);

}  // namespace matiz::variant::rewrite
