#include "cli/browser_options.hpp"

#include <cstdio>

#include "cli/terminal.hpp"

namespace matiz::cli {

void addBrowserOptions(OptionList& list, capture::BrowserOptions& options) {
  list.beginGroup("Browser");
  list.addPath("--browser", "PROGRAM", "Chromium or Chrome, if not the first on PATH",
               options.program);
  list.addFlag("--headed", "Show the browser's window", options.isHeaded);
}

capture::BrowserOptions reportingTo(const Session& session, capture::BrowserOptions options) {
  options.onProgress = session.progress;
  // At once, since the user may wait long for the result, or get none.
  options.onWarning = [](std::string_view warning) {
    showProgress("");
    fmt::print(stderr, "warning: {}\n", warning);
  };
  return options;
}

}  // namespace matiz::cli
