#pragma once

#include <span>
#include <string>

#include "base/embedded.hpp"

namespace matiz::capture {

/// The modules of web/capture.
std::span<const EmbeddedFile> recorderFiles();

/// The recorder as one plain script, to run before any other of a page.
inline std::string recorderScript() {
  return "// Matiz's recorder. Load it before the page's own scripts, and press F9.\n" +
         bundleModules(recorderFiles(), "main.js") + ";\n";
}

}  // namespace matiz::capture
