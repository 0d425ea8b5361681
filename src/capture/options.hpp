#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace matiz::capture {

struct BrowserOptions {
  std::string program;  ///< Where empty, Chromium or Chrome is looked for.
  bool isHeaded = false;
  /// The page is offered only those features of WebGPU that Matiz can replay.
  bool hidesFeatures = false;
  /// Of the page. A window that can be seen is left to its user.
  uint32_t width = 1920;
  uint32_t height = 1080;
  double timeoutSeconds = 60;
  /// Told what is being waited for, several times a second.
  std::function<void(std::string_view)> onProgress = [](std::string_view) {};
  std::function<void(std::string_view)> onWarning = [](std::string_view) {};
};

}  // namespace matiz::capture
