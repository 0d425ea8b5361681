#pragma once

#include "base/json/json_value.hpp"
#include "frame/frame.hpp"
#include "scene/capture/archive.hpp"

namespace matiz::scene::capture {

/// Adds a capture's pipelines to a frame that has none, so that their indices are their ids. Each
/// module is read from the application's own WGSL, in a file named after its label.
void readPipelines(const Archive& archive, const JsonValue& root, frame::Frame& frame);

}  // namespace matiz::scene::capture
