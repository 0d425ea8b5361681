#pragma once

// The uniforms that say where a draw is and who looks at it: model, view, projection and normal
// matrices, their products and inverses, and the camera's position, by their well-known names.

#include <memory>
#include <span>
#include <vector>

#include "frame/frame.hpp"
#include "scene/mesh/camera.hpp"
#include "scene/options.hpp"

namespace matiz::scene::mesh {

/// Stand-ins for those of `module`. Given to Inputs before the user's own settings, they keep it
/// from guessing at them.
std::vector<UniformSetting> placedUniforms(const ir::Module& module);

/// Copies of uniform buffers, one for each transform, with those uniforms filled in.
class Placement {
 public:
  /// Makes `bindings` of `pipeline` fit each of `transforms`, and returns them in that order.
  /// Uniforms that `given` names keep their values.
  std::vector<std::vector<frame::Binding>> add(frame::Frame& frame,
                                               const frame::RenderPipeline& pipeline,
                                               const std::vector<frame::Binding>& bindings,
                                               std::span<const Matrix> transforms,
                                               std::span<const UniformSetting> given = {});

  /// Fills the copies from their originals as `frame` now has them. Call it once before the frame
  /// is run, and again on a copy of the frame for another view or after other uniforms changed.
  void aim(frame::Frame& frame, const Camera& camera, double aspect) const;

 private:
  struct Copies;
  std::vector<std::shared_ptr<const Copies>> copies_;
};

}  // namespace matiz::scene::mesh
