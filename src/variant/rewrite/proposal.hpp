#pragma once

// What a rewrite offers. Nothing here is trusted: study/optimize.hpp proves it or drops it.

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "frame/frame.hpp"
#include "scene/adjust/adjustment.hpp"

namespace matiz::variant::rewrite {

/// Puts `text` in place of bytes [begin, end) of a file. Insertions at one place keep their order.
struct TextEdit {
  std::string file;
  size_t begin = 0;
  size_t end = 0;
  std::string text;
};

/// A vertex shader for a GLSL fragment shader that had none.
struct NewStage {
  std::string fragmentFile;
  std::string text;
};

struct Change {
  /// What it does, as a sentence without its full stop.
  std::string summary;
  /// Its parts, one to a line of the report.
  std::vector<std::string> details;
  /// What the user must know or do to adopt it.
  std::vector<std::string> notes;

  std::vector<TextEdit> edits;
  std::optional<NewStage> newVertex;
  /// Runs after the edited shaders are in place, on each frame of the proof. Those share their
  /// pipelines, and differ in size, view and the contents of their resources.
  std::function<void(frame::Frame&)> editFrame;
  /// Likewise, for what a scene file can say too.
  std::optional<scene::Adjustment> adjustment;
};

struct Proposal {
  std::optional<Location> place;
  /// Rivals, of which the fastest that is proved is kept. Most proposals have one.
  std::vector<Change> changes;
  /// Why there is no change, although the place calls for one.
  std::string refusal;
};

struct Settings {
  bool allowsLossy = false;
  /// Uniforms that the user promises will keep their values.
  std::vector<std::string> fixedUniforms;
  /// The device computes `mediump` with fewer bits, so that its images can show what that does.
  bool lowersMediump = false;
  /// Also where nothing suggests a gain. It lets tests reach all that a rewrite can do.
  bool proposesAll = false;
};

}  // namespace matiz::variant::rewrite
