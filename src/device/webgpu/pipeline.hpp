#pragma once

#include <optional>
#include <string>
#include <vector>

#include "device/webgpu/layout.hpp"
#include "device/webgpu/shaders.hpp"

namespace matiz::device::webgpu {

/// What a render pipeline takes from the Frame, its pass and its draw.
struct RenderRecipe {
  frame::RenderPipeline state;  ///< With no name or shaders, and a ColorState for each attachment.
  std::vector<ir::TextureFormat> colorFormats;
  std::optional<ir::TextureFormat> depthFormat;
  uint32_t samples = 1;
  std::optional<frame::IndexFormat> stripIndices;

  bool operator==(const RenderRecipe&) const = default;
};

/// All that goes into a pipeline: equal recipes give equal pipelines.
struct Recipe {
  std::vector<WrittenStage> stages;  ///< Compute; or vertex, and fragment if there is one.
  Layout layout;
  std::optional<RenderRecipe> render;

  bool operator==(const Recipe&) const = default;
};

struct Pipeline {
  std::string name;
  Recipe recipe;
  // Set by `build`.
  std::vector<BindGroupLayout> groups;
  RenderPipeline render;
  ComputePipeline compute;

  bool isBuilt() const { return render || compute; }
};

/// Compiles the recipe. This is the slow part of loading, and several threads may be at it.
void build(const Context& context, Pipeline& pipeline);

}  // namespace matiz::device::webgpu
