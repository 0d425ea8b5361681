#pragma once

// A model's draws with the user's shaders:
//
//   if (!module.findEntryPoint(Stage::Vertex)) addMeshVertex(module);
//   const Inputs inputs(frame, module, options with placedUniforms(module) first, ...);
//   const ModelDraws draws = addDraws(frame, pass, model, pipeline, inputs.bindings(), given);
//   draws.placement.aim(frame, camera, aspect);

#include <span>
#include <vector>

#include "scene/mesh/model.hpp"
#include "scene/mesh/placement.hpp"
#include "scene/scene.hpp"

namespace matiz::scene::mesh {

/// Adds a vertex stage that projects `position` and feeds each varying of the first fragment stage
/// by its meaning. A module that has no fragment stage, or is empty, gains one for depth alone.
/// It replaces any vertex stage that was there.
void addMeshVertex(ir::Module& module);

struct ModelDraws {
  Placement placement;
  std::vector<Assumption> assumed;
};

/// Appends a draw to `pass` for each instance. `pipeline` gives the shaders and the state, and may
/// have no fragment stage; its vertex layouts and topology are the model's, and its front face is
/// turned over for mirrored instances. Attributes are matched by name, and then by meaning.
/// Passes that draw the same model share its buffers.
ModelDraws addDraws(frame::Frame& frame, frame::RenderPass& pass, const Model& model,
                    const frame::RenderPipeline& pipeline,
                    const std::vector<frame::Binding>& bindings,
                    std::span<const UniformSetting> given = {});

/// The same with the model's own materials under a rig of lights that follows the camera, for a
/// pass with one colour attachment. `state` gives the depth test and the sample mask. Materials
/// cull as they say, unless `cull` is given.
ModelDraws addShadedDraws(frame::Frame& frame, frame::RenderPass& pass, const Model& model,
                          const frame::RenderPipeline& state, std::optional<frame::Cull> cull = {});

}  // namespace matiz::scene::mesh
