#include "scene/mesh/model_scene.hpp"

#include <cmath>

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/suggest.hpp"
#include "frame/validate.hpp"
#include "scene/inputs.hpp"
#include "scene/mesh/draws.hpp"
#include "scene/mesh/read.hpp"

namespace matiz::scene::mesh {
namespace {

double aspectOf(frame::Extent size) {
  return static_cast<double>(size.width) / size.height;
}

Camera cameraNamed(const Model& model, const std::string& name) {
  std::vector<std::string_view> names;
  for (Camera camera : model.cameras) {
    if (camera.name != name) continue;
    if (std::isinf(camera.far)) camera.far = withDepthRange(camera, model).far;
    if (const auto fault = faultOf(camera))
      throw inputError("{}: the camera '{}' is unusable: {}", model.path, name, *fault);
    return camera;
  }
  names.reserve(model.cameras.size());
  for (const Camera& camera : model.cameras) names.push_back(camera.name);
  throw inputError("'{}' has no camera '{}'{}", model.path, name, didYouMean(name, names));
}

Camera chooseCamera(Scene& scene, const Model& model, const Options& options, double aspect) {
  if (!options.view.empty()) return cameraNamed(model, options.view);
  const Camera camera = defaultCamera(model, aspect);
  const std::string value =
      camera.name.empty()
          ? fmt::format("framing the model, from ({:.3g}) towards ({:.3g})",
                        fmt::join(camera.position, ", "), fmt::join(camera.target, ", "))
          : fmt::format("the model's '{}'", camera.name);
  scene.assumed.push_back(
      {"camera", value, model.cameras.size() > 1 ? "--view NAME" : "scene.toml"});
  return camera;
}

/// Returns what aims a copy of the scene's frame again.
std::function<void(frame::Frame&)> finish(Scene& scene, frame::RenderPass pass, const Model& model,
                                          const ModelDraws& draws, const Options& options) {
  if (options.vertexCount)
    throw inputError("--draw does not go with a model, which has its own vertices");
  const double aspect = aspectOf(scene.frame.textures[scene.frame.output].size);
  const Camera camera = chooseCamera(scene, model, options, aspect);
  scene.assumed.insert(scene.assumed.end(), draws.assumed.begin(), draws.assumed.end());
  const auto aim = [placement = draws.placement, camera, aspect](frame::Frame& frame) {
    placement.aim(frame, camera, aspect);
  };
  aim(scene.frame);
  scene.frame.steps.emplace_back(std::move(pass));
  frame::validate(scene.frame);
  return aim;
}

}  // namespace

void drawWithShaders(Scene& scene, frame::RenderPass pass, const frame::RenderPipeline& pipeline,
                     const Options& options, const std::string& besideFile) {
  const Model model = readModel(options.mesh);
  frame::Frame& frame = scene.frame;
  Options placed = options;
  placed.uniforms = placedUniforms(*pipeline.vertex.module);
  placed.uniforms.insert(placed.uniforms.end(), options.uniforms.begin(), options.uniforms.end());
  const Inputs inputs(frame, pipeline.vertex.module, placed, frame.textures[frame.output].size,
                      besideFile);
  const ModelDraws draws =
      addDraws(frame, pass, model, pipeline, inputs.bindings(), options.uniforms);
  const auto aim = finish(scene, std::move(pass), model, draws, options);

  scene.assumed.insert(scene.assumed.end(), inputs.assumed().begin(), inputs.assumed().end());
  scene.otherGuesses = inputs.otherGuesses(frame);
  for (OtherGuess& guess : scene.otherGuesses) {
    guess.makeFrame = [makeUnaimed = guess.makeFrame, aim] {
      frame::Frame other = makeUnaimed();
      aim(other);
      return other;
    };
  }
}

}  // namespace matiz::scene::mesh
