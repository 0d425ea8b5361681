#pragma once

#include "capture/options.hpp"
#include "cli/task.hpp"

namespace matiz::cli {

/// `diagnose --backend browser`: the report's page measures the scene, and its result becomes the
/// task's. Matiz's own device only makes sure that the loops end.
void diagnoseInBrowser(Task& task, const scene::Scene& scene, capture::BrowserOptions options);

}  // namespace matiz::cli
