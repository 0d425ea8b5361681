#pragma once

#include "cli/task.hpp"
#include "study/optimize.hpp"

namespace matiz::cli {

/// Adds to the task's files the sources, their diff, and a scene file that runs them. Files that
/// lie in or below the input's folder keep their places relative to it.
void addRewrittenFolder(Task& task, const scene::Scene& scene, const study::Optimization& result);

}  // namespace matiz::cli
