#include "frame/slots.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "ir/layout.hpp"
#include "ir/texture_call.hpp"
#include "ir/walk.hpp"

namespace matiz::frame {
namespace {

using ir::AddressSpace;

/// A texture and a sampler that meet in one operation. Each is a Global or a Parameter.
using Pairs = std::set<std::pair<ir::ValueId, ir::ValueId>>;

/// Callees come first, so a call can put its arguments in the place of their parameters.
Pairs sampledPairs(const ir::Module& module, ir::FunctionId root) {
  std::map<ir::FunctionId, Pairs> pairs;
  for (const ir::FunctionId function : ir::reachableFunctions(module, root)) {
    const auto add = [&](ir::ValueId texture, ir::ValueId sampler) {
      pairs[function].emplace(ir::rootOf(module, texture), ir::rootOf(module, sampler));
    };
    ir::walk(module, module[function].body, [&](ir::ValueId id) {
      const ir::Instruction& instruction = module[id];
      if (ir::has(instruction.op, ir::kTexture)) {
        const auto call = ir::TextureCall::of(instruction);
        if (call.sampler) add(call.texture, call.sampler);
      } else if (instruction.op == ir::Op::Call) {
        const std::vector<ir::ValueId>& parameters = module[instruction.callee()].parameters;
        const auto passed = [&](ir::ValueId handle) {
          const auto found = std::find(parameters.begin(), parameters.end(), handle);
          return found == parameters.end() ? handle
                                           : instruction.operands[found - parameters.begin()];
        };
        for (const auto& [texture, sampler] : pairs[instruction.callee()]) {
          add(passed(texture), passed(sampler));
        }
      }
    });
  }
  return pairs[root];
}

ir::Access accessOf(const ir::Global& global, const ir::Type& type) {
  if (global.space == AddressSpace::Storage) return global.access;
  return type.texture.storageFormat ? type.texture.access : ir::Access::Read;
}

uint32_t leastBytes(const ir::Module& module, const ir::Global& global) {
  if (global.space == AddressSpace::Handle) return 0;
  if (global.looseOffset) return ir::bufferSize(module, global.binding);
  return ir::layoutOf(module.types, global.type, global.packing).size;
}

}  // namespace

std::vector<Slot> slotsOf(const Shader& shader) {
  const ir::Module& module = *shader.module;
  const ir::EntryPoint& entry = shader.entry();
  const Pairs pairs = sampledPairs(module, entry.function);
  std::set<ir::BindingPoint> seen;
  std::vector<Slot> slots;
  for (const ir::GlobalId id : ir::usedGlobals(module, entry.function)) {
    const ir::Global& global = module[id];
    if (!global.isResource() || global.isTargetHeight || !seen.insert(global.binding).second)
      continue;
    Slot slot{.point = global.binding,
              .stage = entry.stage,
              .name = module.nameOf(id),
              .space = global.space,
              .type = &module[global.type],
              .access = accessOf(global, module[global.type]),
              .leastBytes = leastBytes(module, global)};
    for (const auto& [texture, sampler] : pairs) {
      if (texture == global.value)
        slot.samplers.push_back(module[module[sampler].global()].binding);
    }
    slots.push_back(std::move(slot));
  }
  return slots;
}

std::vector<Slot> slotsOf(const RenderPipeline& pipeline) {
  std::vector<Slot> slots = slotsOf(pipeline.vertex);
  if (pipeline.fragment) {
    for (Slot& slot : slotsOf(*pipeline.fragment)) slots.push_back(std::move(slot));
  }
  return slots;
}

const Binding* findBinding(std::span<const Binding> bindings, ir::BindingPoint point) {
  const auto found = std::find_if(bindings.begin(), bindings.end(),
                                  [&](const Binding& binding) { return binding.point == point; });
  return found == bindings.end() ? nullptr : &*found;
}

}  // namespace matiz::frame
