#pragma once

// A `.matiz` file: one frame of a running application. docs/capture.md defines the format.

#include <cstdint>
#include <string>

#include "frame/image.hpp"
#include "scene/options.hpp"
#include "scene/scene.hpp"

namespace matiz::scene::capture {

/// The newest version of the format, which the recorder writes.
constexpr uint32_t kVersion = 1;

struct Capture {
  Scene scene;
  uint32_t frameNumber = 0;
  /// What the browser drew, in the format of the frame's output.
  frame::Image picture;
  /// The page shows the canvas whatever its alpha.
  bool isOpaque = false;
};

/// A picture of the canvas as the page shows it: with no sRGB decoding, and opaque if the canvas
/// is.
frame::Image asShown(const Capture& capture, frame::Image picture);
/// The share of a replay's pixels that are within 4/255 of the browser's, as the page shows both.
double agreement(const Capture& capture, const frame::Image& replay);

/// By its extension, or else by being a ZIP archive.
bool isCaptureFile(const std::string& path);

/// Of `options`, the sample count and the values of overrides apply. The frame is valid.
Capture readCapture(const std::string& path, const Options& options = {});
/// The same for a file that is in memory. Messages call it `name`.
Capture decodeCapture(const std::string& name, std::string bytes, const Options& options = {});

}  // namespace matiz::scene::capture
