#include "scene/mesh/model_scene.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/suggest.hpp"
#include "frame/validate.hpp"
#include "scene/budget.hpp"
#include "scene/inputs.hpp"
#include "scene/mesh/draws.hpp"
#include "scene/mesh/read.hpp"
#include "scene/parse.hpp"

namespace matiz::scene::mesh {
namespace {

Camera cameraNamed(const Model& model, const std::string& name) {
  std::vector<std::string_view> names;
  for (const Camera& camera : model.cameras) {
    if (camera.name != name) {
      names.push_back(camera.name);
      continue;
    }
    if (const std::optional<std::string> fault = faultOf(camera)) {
      throw inputError("{}: the camera '{}' cannot be used: {}", model.path, name, *fault);
    }
    return camera;
  }
  throw inputError("'{}' has no camera '{}'{}", model.path, name, didYouMean(name, names));
}

/// One or more.
std::vector<Camera> chooseCameras(Scene& scene, const Model& model, const Options& options,
                                  double aspect) {
  if (!options.view.empty()) return {cameraNamed(model, options.view)};
  std::vector<Camera> own = camerasThatShow(model, aspect);
  if (!own.empty()) {
    const std::string value = fmt::format("the model's '{}'", own[0].name);
    scene.assumed.push_back(
        {"camera", own.size() == 1 ? value : fmt::format("{}, the first of {}", value, own.size()),
         "--view NAME"});
    return own;
  }
  const Camera camera = framingCamera(model, aspect);
  scene.assumed.push_back(
      {"camera", fmt::format("at ({:.3g}), framing the model", fmt::join(camera.position, ", ")),
       "a view in scene.toml"});
  return {camera};
}

/// A scene as it is before any camera, which all its views share.
struct Unaimed {
  frame::Frame frame;
  std::vector<OtherGuess> otherGuesses;
  Placement placement;
};

View viewFrom(const std::shared_ptr<const Unaimed>& unaimed, const Camera& camera, double aspect) {
  const auto aimed = [=](frame::Frame frame) {
    unaimed->placement.aim(frame, camera, aspect);
    return frame;
  };
  const auto otherGuesses = [=] {
    std::vector<OtherGuess> guesses = unaimed->otherGuesses;
    for (OtherGuess& guess : guesses) {
      guess.makeFrame = [aimed, make = std::move(guess.makeFrame)] { return aimed(make()); };
    }
    return guesses;
  };
  return {camera.name, [=] { return aimed(unaimed->frame); }, otherGuesses};
}

void addCameras(Scene& scene, const Model& model, const ModelDraws& draws, const Options& options) {
  if (options.vertexCount || options.instanceCount) {
    throw inputError("a model has its own vertices and instances, so their number cannot be set");
  }
  const frame::Extent size = scene.frame.textures[scene.frame.output].size;
  const double aspect = static_cast<double>(size.width) / size.height;
  checkSizes(scene.frame);
  const auto unaimed = std::make_shared<const Unaimed>(
      Unaimed{std::move(scene.frame), std::move(scene.otherGuesses), draws.placement});
  std::vector<View> views;
  for (const Camera& camera : chooseCameras(scene, model, options, aspect)) {
    views.push_back(viewFrom(unaimed, camera, aspect));
  }
  scene.frame = views[0].makeFrame();
  scene.otherGuesses = views[0].otherGuesses();
  if (views.size() > 1) scene.views = std::move(views);
  scene.assumed.insert(scene.assumed.end(), draws.assumed.begin(), draws.assumed.end());
  frame::validate(scene.frame);
}

frame::RenderPass addTargets(frame::Frame& frame, const Options& options) {
  const uint32_t samples = options.samples.value_or(1);
  const ir::TextureFormat format = options.format.value_or(ir::TextureFormat::RGBA8Unorm);
  const auto add = [&](const char* name, ir::TextureFormat of, uint32_t count) {
    return frame::TextureView{
        frame.textures.add({.name = name,
                            .format = of,
                            .size = options.size.value_or(options.assumedSize),
                            .samples = count})};
  };
  frame::RenderPass pass{.colors = {{add("color", format, samples)}}};
  frame::ColorAttachment& color = pass.colors[0];
  if (samples > 1) {
    color.resolve = add("color resolved", format, 1);
    color.store = frame::StoreOp::Discard;
  }
  frame.output = color.resolve.value_or(color.view).texture;
  if (options.depthTest.value_or(true))
    pass.depth = {add("depth", ir::TextureFormat::Depth32Float, samples)};
  return pass;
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
  inputs.applyOverrides(frame);
  frame.steps.emplace_back(std::move(pass));
  scene.otherGuesses = inputs.otherGuesses(frame);
  addCameras(scene, model, draws, options);
  scene.assumed.insert(scene.assumed.end(), inputs.assumed().begin(), inputs.assumed().end());
}

Scene makeModelScene(const std::string& path, const Options& options) {
  if (!options.mesh.empty() || !options.uniforms.empty() || !options.uniformsFile.empty() ||
      !options.textures.empty()) {
    throw inputError(
        "'{0}' is a model, and --mesh, --set, --uniforms and --texture need a shader; "
        "give yours as the input, with --mesh {0}",
        path);
  }
  const Model model = readModel(path);
  Scene scene;
  if (!options.size) scene.assumed.push_back({"size", toString(options.assumedSize), "--size WxH"});
  frame::RenderPass pass = addTargets(scene.frame, options);
  pass.name = model.name;
  frame::RenderPipeline state{.name = model.name,
                              .sampleMask = options.sampleMask.value_or(UINT32_MAX)};
  if (pass.depth) state.depthStencil = {.compare = frame::Compare::Less, .write = true};
  const ModelDraws draws = addShadedDraws(scene.frame, pass, model, state, options.cull);
  scene.frame.steps.emplace_back(std::move(pass));
  addCameras(scene, model, draws, options);
  return scene;
}

}  // namespace matiz::scene::mesh
