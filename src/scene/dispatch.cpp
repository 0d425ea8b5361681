#include "scene/dispatch.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/error.hpp"
#include "frame/slots.hpp"
#include "ir/evaluate.hpp"
#include "transform/fix_overrides.hpp"

namespace matiz::scene {
namespace {

using Triple = std::array<uint32_t, 3>;

Triple workgroupSizeOf(const frame::Shader& shader) {
  ir::Module module = *shader.module;
  transform::fixOverrides(module, shader.overrides);
  ir::Folder folder(module);
  Triple size;
  for (size_t axis = 0; axis < size.size(); ++axis) {
    const ir::Evaluation* side = folder.fold(shader.entry().workgroupSize[axis]);
    if (side == nullptr || side->value.scalars[0].asInt() < 1) {
      throw inputError("the workgroup of '{}' is empty; give its overrides with --set",
                       shader.entry().name);
    }
    size[axis] = static_cast<uint32_t>(side->value.scalars[0].asInt());
  }
  return size;
}

frame::TextureId firstWrittenTexture(const frame::Shader& shader, const Inputs& inputs) {
  for (const frame::Slot& slot : frame::slotsOf(shader)) {
    if (slot.type->kind != ir::TypeKind::Texture || slot.type->texture.access == ir::Access::Read)
      continue;
    const frame::Binding* binding = frame::findBinding(inputs.bindings(), slot.point);
    if (const auto* view = std::get_if<frame::TextureView>(&binding->resource))
      return view->texture;
  }
  return {};
}

Triple workgroupsToCover(frame::Extent extent, Triple size) {
  const auto along = [](uint32_t side, uint32_t step) {
    return std::min(((side - 1) / step) + 1, kMostWorkgroups);
  };
  return {along(extent.width, size[0]), along(extent.height, size[1]),
          along(extent.depth, size[2])};
}

}  // namespace

void addComputePass(Scene& scene, const std::string& name, frame::Shader shader,
                    const Inputs& inputs, frame::Extent size,
                    std::optional<std::array<uint32_t, 3>> workgroups) {
  frame::Frame& frame = scene.frame;
  shader.overrides = inputs.overrides();
  frame.output = firstWrittenTexture(shader, inputs);
  const Triple workgroup = workgroupSizeOf(shader);
  if (!workgroups) {
    if (frame.output) {
      size = frame.textures[frame.output].size;
    } else if (workgroup[1] == 1) {
      size = {inputs.elements()};
    }
    workgroups = workgroupsToCover(size, workgroup);
    scene.assumed.push_back(
        {"workgroups",
         fmt::format("{} of {}", fmt::join(*workgroups, ","), fmt::join(workgroup, "x")),
         "--dispatch X,Y,Z"});
  }
  const frame::ComputePipelineId pipeline = frame.computePipelines.add({name, std::move(shader)});
  frame.steps.emplace_back(frame::ComputePass{name, {{pipeline, inputs.bindings(), *workgroups}}});
}

}  // namespace matiz::scene
