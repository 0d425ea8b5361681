#include "cli/job.hpp"

#include <filesystem>
#include <set>

#include "cli/command.hpp"
#include "scene/sources.hpp"

namespace matiz::cli {

std::vector<Job> planJobs(const Request& request) {
  const std::vector<std::string>& inputs = request.inputs;
  std::error_code ignored;
  if (inputs.size() != 1 || !std::filesystem::is_directory(inputs[0], ignored)) {
    const bool runsShaders = request.command->info().runs != Command::Runs::Nothing;
    return {{runsShaders ? scene::withOtherStage(inputs) : inputs}};
  }
  std::vector<Job> jobs;
  std::multiset<std::string> names;
  for (std::vector<std::string>& paths : scene::listShaders(inputs[0])) {
    const std::string name = *names.insert(scene::shaderName(paths.back()));
    jobs.push_back({std::move(paths), name});
  }
  // sky.glsl and sky.frag must not both write sky.wgsl.
  for (Job& job : jobs) {
    if (names.count(job.name) > 1)
      job.name = std::filesystem::path(job.input()).filename().string();
  }
  return jobs;
}

}  // namespace matiz::cli
