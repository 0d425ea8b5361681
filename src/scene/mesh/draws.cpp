#include "scene/mesh/draws.hpp"

#include "scene/mesh/drawer.hpp"

namespace matiz::scene::mesh {

ModelDraws addDraws(frame::Frame& frame, frame::RenderPass& pass, const Model& model,
                    const frame::RenderPipeline& pipeline,
                    const std::vector<frame::Binding>& bindings,
                    std::span<const UniformSetting> given) {
  std::vector<Matrix> transforms;
  transforms.reserve(model.instances.size());
  for (const Instance& instance : model.instances) transforms.push_back(instance.transform);
  ModelDraws draws;
  auto fitted = draws.placement.add(frame, pipeline, bindings, transforms, given);
  Drawer drawer(frame, model);
  for (size_t i = 0; i < model.instances.size(); ++i) {
    pass.draws.emplace_back(drawer.draw(model.instances[i], pipeline)).bindings =
        std::move(fitted[i]);
  }
  draws.assumed = drawer.assumed();
  return draws;
}

}  // namespace matiz::scene::mesh
