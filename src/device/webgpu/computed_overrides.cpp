#include "device/webgpu/computed_overrides.hpp"

#include <vector>

#include "ir/evaluate.hpp"
#include "transform/fix_overrides.hpp"

namespace matiz::device::webgpu {

bool dropComputedDefaults(ir::Module& module) {
  ir::Folder folder(module);
  bool hasAny = false;
  for (const ir::ValueId id : module[module.root].instructions) {
    auto& initial = module[id].operands;
    if (module[id].op != ir::Op::Override || initial.empty() || folder.fold(initial[0]) != nullptr)
      continue;
    initial.clear();
    hasAny = true;
  }
  return hasAny;
}

std::map<std::string, double> computeOverrides(const frame::Shader& shader) {
  ir::Module module = *shader.module;
  std::vector<ir::ValueId> overrides;
  for (const ir::ValueId id : module[module.root].instructions) {
    if (module[id].op == ir::Op::Override) overrides.push_back(id);
  }
  transform::fixOverrides(module, shader.overrides);

  std::map<std::string, double> values;
  ir::Folder folder(module);
  for (const ir::ValueId id : overrides) {
    const ir::Evaluation* known = folder.fold(id);
    if (known == nullptr) continue;
    values[module[id].name] = known->value.scalars[0].asNumber(module.typeOf(id).scalar);
  }
  return values;
}

}  // namespace matiz::device::webgpu
