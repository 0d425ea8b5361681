#pragma once

// The `[[adjust]]` tables of a scene file.

#include <span>
#include <string>
#include <vector>

#include "scene/adjust/adjustment.hpp"
#include "scene/file/node.hpp"

namespace matiz::scene::file {

/// An Adjustment whose pass or texture is known by name alone.
struct AdjustSpec {
  Name subject;
  Adjustment adjustment;
};

std::vector<AdjustSpec> readAdjustments(const Node& root);

void applyAdjustments(frame::Frame& frame, std::span<const AdjustSpec> specs);

/// For the end of a scene file whose frame has the names of `frame`.
std::string adjustmentTables(const frame::Frame& frame, std::span<const Adjustment> adjustments);

}  // namespace matiz::scene::file
