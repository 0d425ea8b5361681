#include "api/program_scene.hpp"

#include "graph/lower.hpp"
#include "scene/load.hpp"

namespace matiz::api {

scene::Scene sceneOf(const tsl::RenderProgram& program, scene::Options options) {
  graph::Lowered lowered = graph::lower(program);
  std::vector<scene::UniformSetting> settings;
  for (auto& [name, values] : lowered.defaults.values) {
    if (!lowered.defaults.unset.contains(name)) settings.push_back({name, std::move(values)});
  }
  options.uniforms.insert(options.uniforms.begin(), settings.begin(), settings.end());
  return scene::makeScene({.name = "graph",
                           .path = "graph",
                           .module = std::move(lowered.module),
                           .hasAddedVertex = program.position.empty()},
                          options);
}

}  // namespace matiz::api
