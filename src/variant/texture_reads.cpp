#include "variant/texture_reads.hpp"

#include "frame/slots.hpp"
#include "ir/texture_call.hpp"
#include "ir/walk.hpp"
#include "variant/edit.hpp"

namespace matiz::variant {

using analysis::Parts;

std::map<ir::GlobalId, Parts> texturesRead(const frame::Shader& shader) {
  std::map<ir::GlobalId, Parts> textures;
  edited(shader, [&](const ir::Module& module, const ir::EntryPoint& entry) {
    const analysis::Slice live = analysis::liveSlice(module, entry);
    const analysis::Slice steering = analysis::steeringSlice(module, entry, live);
    ir::walkReachable(module, entry.function, [&](ir::ValueId id) {
      const ir::Instruction& read = module[id];
      if (!has(read.op, ir::kTexture) || !has(read.op, ir::kReads) || !live.contains(id)) return;
      // The four results of a gather are texels, not channels.
      const bool steersAll = read.op == ir::Op::TextureGather && steering.demand(id) != 0;
      textures[module[ir::TextureCall::of(read).texture].global()] |=
          steersAll ? analysis::kAllParts : steering.demand(id);
    });
  });
  return textures;
}

std::map<frame::TextureId, Parts> texturesRead(const frame::Frame& frame) {
  std::map<const frame::Shader*, std::map<ir::GlobalId, Parts>> byShader;
  std::map<frame::TextureId, Parts> textures;
  const auto addStage = [&](const frame::Draw& draw, const frame::Shader& shader) {
    const auto [known, isNew] = byShader.try_emplace(&shader);
    if (isNew) known->second = texturesRead(shader);
    for (const auto& [global, steering] : known->second) {
      textures[boundTexture(draw, shader, global)] |= steering;
    }
  };
  for (const frame::Draw& draw : onlyPass(frame).draws) {
    const frame::RenderPipeline& pipeline = frame.renderPipelines[draw.pipeline];
    addStage(draw, pipeline.vertex);
    if (pipeline.fragment) addStage(draw, *pipeline.fragment);
  }
  return textures;
}

frame::TextureId boundTexture(const frame::Draw& draw, const frame::Shader& shader,
                              ir::GlobalId global) {
  const ir::Module& module = *shader.module;
  if (module[module[global].type].kind != ir::TypeKind::Texture) return {};
  const frame::Binding* binding = frame::findBinding(draw.bindings, module[global].binding);
  return binding != nullptr ? std::get<frame::TextureView>(binding->resource).texture
                            : frame::TextureId{};
}

}  // namespace matiz::variant
