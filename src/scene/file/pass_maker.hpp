#pragma once

#include <optional>
#include <vector>

#include "scene/file/resources.hpp"
#include "scene/file/settings.hpp"
#include "scene/inputs.hpp"
#include "scene/mesh/placement.hpp"

namespace matiz::scene::file {

/// What it takes to fill a pass's uniforms again.
struct MadePass {
  std::optional<Inputs> inputs;
  std::optional<Lens> lens;
  mesh::Placement placement;
  std::vector<Assumption> assumed;

  /// Follows every change that `inputs` makes to `frame`.
  void aim(frame::Frame& frame) const;
};

struct PassContext {
  const Project& project;
  frame::Frame& frame;
  Resources& resources;
  const Settings& settings;
  frame::Extent screen;
  std::optional<double> time;
};

/// Adds `pass` to the frame as its last step, and checks it.
MadePass makePass(const PassContext& context, const Pass& pass);

}  // namespace matiz::scene::file
