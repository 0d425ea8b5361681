#include "variant/reads.hpp"

#include "analysis/effects.hpp"
#include "ir/walk.hpp"
#include "variant/edit.hpp"
#include "variant/shader_uses.hpp"

namespace matiz::variant {

using analysis::Parts;

std::map<ir::GlobalId, Parts> resourcesRead(const frame::Shader& shader) {
  std::map<ir::GlobalId, Parts> resources;
  edited(shader, [&](const ir::Module& module, const ir::EntryPoint& entry) {
    const analysis::Slice live = analysis::liveSlice(module, entry);
    const analysis::Slice steering = analysis::steeringSlice(module, entry, live);
    ir::walkReachable(module, entry.function, [&](ir::ValueId id) {
      if (!live.contains(id) || !analysis::readsMemory(module, id)) return;
      const ir::Instruction& resource = module[ir::rootOf(module, module[id].operands[0])];
      if (resource.op != ir::Op::Global) return;
      // The four results of a gather are texels, not channels.
      const bool steersAll = module[id].op == ir::Op::TextureGather && steering.demand(id) != 0;
      resources[resource.global()] |= steersAll ? analysis::kAllParts : steering.demand(id);
    });
  });
  return resources;
}

PassReads readsOf(const frame::Frame& frame) {
  std::map<const frame::Shader*, std::map<ir::GlobalId, Parts>> byShader;
  PassReads reads;
  for (const ShaderUse& use : shaderUses(frame, frame.steps.front())) {
    const auto [known, isNew] = byShader.try_emplace(use.shader);
    if (isNew) known->second = resourcesRead(*use.shader);
    for (const auto& [global, steering] : known->second) {
      const frame::TextureId texture = boundTexture(use, global);
      if (texture) reads.textures[texture] |= steering;
      reads.readsBuffers = reads.readsBuffers || !texture;
      reads.isSteered = reads.isSteered || steering != 0;
    }
  }
  return reads;
}

}  // namespace matiz::variant
