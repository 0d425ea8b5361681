#include "scene/file/pass_maker.hpp"

#include "frame/validate.hpp"
#include "scene/budget.hpp"
#include "scene/dispatch.hpp"
#include "scene/entry_points.hpp"
#include "scene/geometry.hpp"
#include "scene/mesh/draws.hpp"

namespace matiz::scene::file {
namespace {

class PassMaker {
 public:
  PassMaker(const PassContext& context, const Pass& pass)
      : context_(context),
        frame_(context.frame),
        pass_(pass),
        sizing_(sizingOfPass(context.project, pass)),
        size_(sizing_.on(context.screen)),
        uniforms_(context.settings.uniformsOf(pass)),
        made_{.lens = context.settings.lensOf(pass)} {}

  MadePass make() {
    assume(pass_.assumed);
    if (pass_.module) addInputs();
    if (pass_.isCompute()) {
      addComputePass();
    } else {
      addRenderPass();
    }
    if (made_.inputs) made_.inputs->applyOverrides(frame_);
    made_.aim(frame_);
    for (frame::Texture& texture : frame_.textures) {
      if (texture.followsScreen) continue;
      texture.followsScreen = pass_.module && !sizing_.fixed && texture.size == size_;
    }
    checkSizes(frame_);
    validateLastStep();
    return std::move(made_);
  }

 private:
  void validateLastStep() const {
    std::vector<frame::Step> all = std::exchange(frame_.steps, {frame_.steps.back()});
    frame::validate(frame_);
    frame_.steps = std::move(all);
  }

  void assume(const std::vector<Assumption>& assumed) {
    made_.assumed.insert(made_.assumed.end(), assumed.begin(), assumed.end());
  }

  void addInputs() {
    Options options{.time = context_.time};
    if (made_.lens) options.uniforms = mesh::placedUniforms(*pass_.module);
    options.uniforms.insert(options.uniforms.end(), uniforms_.begin(), uniforms_.end());
    made_.inputs.emplace(frame_, pass_.module, options, size_, "", context_.resources.bind(pass_));
    assume(made_.inputs->assumed());
  }

  void addComputePass() {
    Scene scene{std::move(frame_)};
    scene::addComputePass(scene, pass_.name.text, shaderOf(pass_.module, ir::Stage::Compute),
                          *made_.inputs, size_, pass_.dispatch);
    frame_ = std::move(scene.frame);
    assume(scene.assumed);
  }

  frame::TextureView attach(const Name& name) const {
    const frame::TextureId id = context_.resources.target(name, *pass_.samples);
    if (const frame::Extent size = frame_.textures[id].size; size != size_) {
      throw name.place.error("'{}' is {}x{}, but another attachment of pass '{}' is {}x{}",
                             name.text, size.width, size.height, pass_.name.text, size_.width,
                             size_.height);
    }
    return {id};
  }

  frame::RenderPass withAttachments() const {
    frame::RenderPass pass{pass_.name.text};
    for (const ColorSpec& color : pass_.colors) {
      pass.colors.push_back({attach(color.name), {}, *color.load, *color.store, color.clear});
      if (pass_.samples > 1)
        pass.colors.back().resolve = {context_.resources.target(color.name, 1)};
    }
    if (const std::optional<DepthSpec>& depth = pass_.depth) {
      pass.depth = {attach(depth->name), *depth->load, *depth->store, depth->clear};
    }
    return pass;
  }

  frame::RenderPipeline makePipeline() const {
    frame::RenderPipeline pipeline{.name = pass_.name.text,
                                   .frontFace = pass_.frontFace,
                                   .cull = pass_.cull.value_or(frame::Cull::None),
                                   .sampleMask = pass_.sampleMask,
                                   .alphaToCoverage = pass_.alphaToCoverage};
    if (pass_.module) pipeline.vertex = shaderOf(pass_.module, ir::Stage::Vertex);
    if (pass_.has(ir::Stage::Fragment))
      pipeline.fragment = shaderOf(pass_.module, ir::Stage::Fragment);
    if (pass_.depth) pipeline.depthStencil = pass_.depth->state;
    for (const ColorSpec& color : pass_.colors) pipeline.colors.push_back(color.state);
    return pipeline;
  }

  void addRenderPass() {
    frame::RenderPass pass = withAttachments();
    frame::RenderPipeline pipeline = makePipeline();
    if (pass_.model) {
      const mesh::ModelDraws draws =
          pass_.module ? mesh::addDraws(frame_, pass, *pass_.model, pipeline,
                                        made_.inputs->bindings(), uniforms_)
                       : mesh::addShadedDraws(frame_, pass, *pass_.model, pipeline, pass_.cull);
      made_.placement = draws.placement;
      assume(draws.assumed);
    } else {
      pass.draws.push_back(makeDraw(std::move(pipeline)));
    }
    frame_.steps.emplace_back(std::move(pass));
  }

  frame::Draw makeDraw(frame::RenderPipeline pipeline) {
    frame::Draw draw{
        .bindings = made_.inputs->bindings(), .count = 3, .instanceCount = pass_.instances};
    if (pass_.hasOwnVertex) {
      Scene scene{std::move(frame_)};
      addGeometry(scene, pipeline, draw,
                  {.vertexCount = pass_.vertices, .instanceCount = pass_.instances});
      frame_ = std::move(scene.frame);
      for (Assumption& assumption : scene.assumed) {
        assumption.option = assumption.name == "vertices" ? "vertices = N" : "meshes = [...]";
      }
      assume(scene.assumed);
    }
    pipeline.topology = pass_.topology.value_or(pipeline.topology);
    if (made_.lens) {
      draw.bindings =
          made_.placement.add(frame_, pipeline, draw.bindings, {&mesh::kIdentity, 1}, uniforms_)[0];
    }
    draw.pipeline = frame_.renderPipelines.add(std::move(pipeline));
    return draw;
  }

  const PassContext& context_;
  frame::Frame& frame_;
  const Pass& pass_;
  Sizing sizing_;
  frame::Extent size_;
  std::vector<UniformSetting> uniforms_;
  MadePass made_;
};

}  // namespace

void MadePass::aim(frame::Frame& frame) const {
  if (lens) placement.aim(frame, lens->camera, lens->aspect);
}

MadePass makePass(const PassContext& context, const Pass& pass) {
  PassMaker maker(context, pass);
  return pass.name.place.blame([&] { return maker.make(); });
}

}  // namespace matiz::scene::file
