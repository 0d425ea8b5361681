#pragma once

#include "base/json/json_value.hpp"
#include "frame/frame.hpp"
#include "scene/capture/resources.hpp"

namespace matiz::scene::capture {

/// Appends a capture's passes, copies and writes to a frame that has its resources and pipelines.
void readSteps(const JsonValue& root, Resources& resources, frame::Frame& frame);

}  // namespace matiz::scene::capture
