#include "glsl/bindings.hpp"

#include <map>
#include <set>

namespace matiz::glsl {

void requestBindings(Context& context, const Qualifiers& qualifiers, uint32_t first,
                     uint64_t count) {
  if (!qualifiers.binding && !qualifiers.set) return;
  for (uint32_t i = 0; i < count; ++i) {
    const Resource& resource = context.linkage.resources[first + i];
    const ValueId value = resource.value ? resource.value : resource.sampler;
    context.linkage.requestedBindings.emplace_back(
        context.module[value].global(),
        ir::BindingPoint{qualifiers.set.value_or(0), qualifiers.binding.value_or(0) + i});
  }
}

void assignBindings(Linkage& linkage) {
  if (linkage.requestedBindings.empty()) return;
  ir::Module& module = linkage.module;
  std::map<ir::BindingPoint, ir::BindingPoint> moves;
  std::set<ir::BindingPoint> taken;
  for (const auto& [global, request] : linkage.requestedBindings) {
    const ir::BindingPoint old = module[global].binding;
    if (!moves.contains(old) && taken.insert(request).second) moves[old] = request;
  }
  ir::BindingPoint next;
  for (ir::Global& global : module.globals) {
    using enum ir::AddressSpace;
    if (global.space != Uniform && global.space != Storage && global.space != Handle) continue;
    if (!moves.contains(global.binding)) {
      while (!taken.insert(next).second) ++next.binding;
      moves[global.binding] = next;
    }
    global.binding = moves[global.binding];
  }
}

}  // namespace matiz::glsl
