#include "scene/load.hpp"

#include <algorithm>
#include <filesystem>

#include "base/error.hpp"
#include "base/file.hpp"
#include "frame/formats.hpp"
#include "frame/validate.hpp"
#include "ir/walk.hpp"
#include "scene/dispatch.hpp"
#include "scene/entry_points.hpp"
#include "scene/geometry.hpp"
#include "scene/inputs.hpp"
#include "scene/mesh/draws.hpp"
#include "scene/mesh/model_scene.hpp"
#include "scene/mesh/read.hpp"
#include "scene/parse.hpp"
#include "transform/add_fullscreen_vertex.hpp"
#include "transform/entry_point.hpp"
#include "transform/vertex_meaning.hpp"
#include "transform/widen_outputs.hpp"

namespace matiz::scene {
namespace {

using ir::Stage;
using ir::TextureFormat;

std::string uniformFileBeside(const Sources& sources) {
  if (sources.path == kStandardInput) return {};
  return std::filesystem::path(sources.path).replace_filename(sources.name + ".json").string();
}

class SceneMaker {
 public:
  SceneMaker(const Sources& sources, const Options& options)
      : sources_(sources), options_(options), size_(options.size.value_or(options.assumedSize)) {}

  Scene make() {
    if (!options_.size) scene_.assumed.push_back({"size", toString(size_), "--size WxH"});
    scene_.assumed.insert(scene_.assumed.end(), sources_.assumed.begin(), sources_.assumed.end());
    if (!sources_.origin.stages.empty()) scene_.origins = {sources_.origin};
    const std::shared_ptr<const ir::Module> module = completeModule();
    if (module->findEntryPoint(Stage::Compute) != nullptr) {
      addCompute(module);
    } else {
      addRender(module);
    }
    return std::move(scene_);
  }

 private:
  void finish(const Inputs& inputs) {
    inputs.applyOverrides(scene_.frame);
    frame::validate(scene_.frame);
    scene_.assumed.insert(scene_.assumed.end(), inputs.assumed().begin(), inputs.assumed().end());
    scene_.otherGuesses = inputs.otherGuesses(scene_.frame);
  }

  void addCompute(const std::shared_ptr<const ir::Module>& module) {
    if (options_.vertexCount || options_.instanceCount || !options_.mesh.empty()) {
      throw inputError("'{}' is a compute shader, which draws nothing; use --dispatch",
                       sources_.path);
    }
    const Inputs inputs(scene_.frame, module, options_, size_, uniformFileBeside(sources_));
    addComputePass(scene_, sources_.name, shaderOf(module, Stage::Compute), inputs, size_,
                   options_.workgroups);
    finish(inputs);
  }

  void addRender(const std::shared_ptr<const ir::Module>& module) {
    if (options_.workgroups) {
      throw inputError("--dispatch needs a compute entry point; name one of '{}' with --entry",
                       sources_.path);
    }
    pipeline_ = {.name = sources_.name,
                 .vertex = shaderOf(module, Stage::Vertex),
                 .cull = options_.cull.value_or(frame::Cull::None),
                 .sampleMask = options_.sampleMask.value_or(UINT32_MAX)};
    pass_.name = sources_.name;
    if (module->findEntryPoint(Stage::Fragment) != nullptr) {
      pipeline_.fragment = shaderOf(module, Stage::Fragment);
      addColorTargets();
    }
    addDepthTarget(*module);
    if (!options_.mesh.empty()) {
      mesh::drawWithShaders(scene_, pass_, pipeline_, options_, uniformFileBeside(sources_));
      return;
    }

    frame::Draw& draw = pass_.draws.emplace_back();
    addVertices(draw);
    frame::Frame& frame = scene_.frame;
    const Inputs inputs(frame, module, options_, size_, uniformFileBeside(sources_));
    draw.bindings = inputs.bindings();
    draw.pipeline = frame.renderPipelines.add(std::move(pipeline_));
    frame.steps.emplace_back(std::move(pass_));
    finish(inputs);
  }

  std::shared_ptr<const ir::Module> completeModule() {
    auto module = std::make_shared<ir::Module>(sources_.module);
    if (module->entryPoints.empty()) {
      throw inputError("'{}' has no entry point; mark a function @fragment or @compute",
                       sources_.path);
    }
    std::ranges::move(chooseEntryPoints(*module), std::back_inserter(scene_.assumed));
    ir::EntryPoint* fragment = module->findEntryPoint(Stage::Fragment);
    if (fragment == nullptr) {
      // WebGPU draws depth alone with no fragment stage, which GL cannot.
      if (module->coordinates == ir::Coordinates::WebGpu && options_.mesh.empty()) return module;
      if (module->findEntryPoint(Stage::Compute) != nullptr) return module;
      throw inputError("'{}' is a vertex shader; give its fragment shader too", sources_.path);
    }
    transform::widenOutputs(*module, *fragment);
    const bool lacksVertex = module->findEntryPoint(Stage::Vertex) == nullptr;
    if (!options_.mesh.empty() && (lacksVertex || sources_.hasAddedVertex)) {
      scene_.assumed.push_back(
          {"vertex stage", "one that projects the model", sources_.name + ".vert"});
      mesh::addMeshVertex(*module);
    } else if (lacksVertex) {
      assumeVaryings(*module, *fragment);
      transform::addFullscreenVertex(*module, *fragment);
      hasOwnVertex_ = false;
    }
    return module;
  }

  void assumeVaryings(const ir::Module& module, const ir::EntryPoint& fragment) {
    std::string varyings;
    for (const ir::GlobalId id : ir::usedGlobals(module, fragment.function)) {
      const ir::Global& global = module[id];
      if (global.space != ir::AddressSpace::Input || global.io.builtin != ir::BuiltinValue::None) {
        continue;
      }
      const std::string& name = module.nameOf(id);
      varyings += fmt::format(", {} = {}", name,
                              describe(transform::guessVertexMeaning(name, module[global.type])));
    }
    if (varyings.empty()) return;
    scene_.assumed.push_back(
        {"vertex stage", "a full-screen triangle" + varyings, sources_.name + ".vert"});
  }

  void addVertices(frame::Draw& draw) {
    if (hasOwnVertex_) {
      addGeometry(scene_, pipeline_, draw, options_);
      return;
    }
    draw.count = 3;
    draw.instanceCount = options_.instanceCount.value_or(1);
    if (options_.vertexCount.value_or(draw.count) != draw.count) {
      throw inputError("--draw needs a vertex shader, and '{}' has none", sources_.path);
    }
  }

  TextureFormat formatFor(const ir::Module& module, ir::GlobalId output) {
    const ir::ScalarKind kind = module[module[output].type].scalar;
    if (options_.format || ir::isFloat(kind)) return colorFormat();
    const TextureFormat format = frame::widestFormat(kind);
    scene_.assumed.push_back(
        {module.nameOf(output), std::string(ir::info(format).name), "--format F"});
    return format;
  }

  TextureFormat colorFormat() const { return options_.format.value_or(TextureFormat::RGBA8Unorm); }

  /// One for each location up to the last that is written. The first written is the picture.
  void addColorTargets() {
    const ir::Module& module = *pipeline_.fragment->module;
    std::vector<ir::GlobalId> outputs = colorOutputs(module);
    if (outputs.empty()) outputs.emplace_back();
    frame::TextureId& picture = scene_.frame.output;
    for (const ir::GlobalId output : outputs) {
      const TextureFormat format = output ? formatFor(module, output) : colorFormat();
      const std::string name = output ? module.nameOf(output) : "unwritten";
      frame::ColorAttachment attachment{addTarget(name, format, options_.samples.value_or(1))};
      if (options_.samples.value_or(1) > 1) {
        attachment.resolve = addTarget(name + " resolved", format, 1);
        attachment.store = frame::StoreOp::Discard;
      }
      if (!picture && (output || outputs.size() == 1)) {
        picture = attachment.resolve.value_or(attachment.view).texture;
      }
      pass_.colors.push_back(attachment);
      pipeline_.colors.push_back({.writeMask = output ? 0xFU : 0U});
    }
  }

  void addDepthTarget(const ir::Module& module) {
    const bool isAlone = !pipeline_.fragment;
    const bool writesDepth =
        isAlone || transform::findBuiltin(module, pipeline_.fragment->entry().outputs,
                                          ir::BuiltinValue::FragDepth);
    const bool testsDepth = options_.depthTest.value_or(!options_.mesh.empty());
    if (!writesDepth && !testsDepth) return;
    pass_.depth = {addTarget("depth", TextureFormat::Depth32Float, options_.samples.value_or(1))};
    pipeline_.depthStencil.write = true;
    if (isAlone && options_.samples.value_or(1) == 1)
      scene_.frame.output = pass_.depth->view.texture;
    if (testsDepth) pipeline_.depthStencil.compare = frame::Compare::Less;
  }

  frame::TextureView addTarget(const std::string& name, TextureFormat format, uint32_t samples) {
    return {scene_.frame.textures.add(
        {.name = name, .format = format, .size = size_, .samples = samples})};
  }

  const Sources& sources_;
  const Options& options_;
  frame::Extent size_;
  bool hasOwnVertex_ = !sources_.hasAddedVertex;
  Scene scene_;
  frame::RenderPipeline pipeline_;
  frame::RenderPass pass_;
};

}  // namespace

Scene makeScene(const Sources& sources, const Options& options) {
  return SceneMaker(sources, options).make();
}

Scene loadScene(std::span<const std::string> paths, const Options& options) {
  if (paths.size() == 1 && mesh::isModelFile(paths[0]))
    return mesh::makeModelScene(paths[0], options);
  return makeScene(readSources(withOtherStage(paths), options.source), options);
}

}  // namespace matiz::scene
