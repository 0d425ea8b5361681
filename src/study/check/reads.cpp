#include "study/check/reads.hpp"

#include <set>
#include <variant>

#include "analysis/effects.hpp"
#include "frame/slots.hpp"
#include "ir/texture_call.hpp"

namespace matiz::study::check {
namespace {

template <class Resource>
const Resource* boundTo(const Stage& stage, const Call& call, ir::GlobalId global) {
  const frame::Binding* binding = frame::findBinding(*call.bindings, stage.module[global].binding);
  return binding != nullptr ? std::get_if<Resource>(&binding->resource) : nullptr;
}

/// A function that is passed several textures does not tell which sampler goes with which.
ir::GlobalId samplerOf(Stage& stage, ir::ValueId id, ir::GlobalId texture) {
  const ir::Instruction& instruction = stage.module[id];
  if (instruction.op != ir::Op::TextureSample && instruction.op != ir::Op::TextureGather) return {};
  if (stage.module[texture].sampler) return stage.module[texture].sampler;
  const std::vector<ir::GlobalId> samplers =
      stage.resourcesOf(ir::TextureCall::of(instruction).sampler);
  return samplers.size() == 1 ? samplers[0] : ir::GlobalId{};
}

void addReads(Stage& stage, ir::ValueId id, ir::GlobalId resource, std::set<Read>& reads) {
  const ir::GlobalId sampler = samplerOf(stage, id, resource);
  for (const Call& call : stage.calls) {
    Read read{&stage, id};
    if (const auto* view = boundTo<frame::TextureView>(stage, call, resource))
      read.texture = view->texture;
    if (const auto* range = boundTo<frame::BufferRange>(stage, call, resource))
      read.buffer = range->buffer;
    if (const auto* bound = sampler ? boundTo<frame::SamplerId>(stage, call, sampler) : nullptr)
      read.sampler = *bound;
    reads.insert(read);
  }
}

}  // namespace

std::vector<Read> readsIn(Pass& pass) {
  std::vector<Read> all;
  for (Stage& stage : pass.stages) {
    std::set<Read> reads;
    for (const ir::ValueId id : stage.instructions) {
      if (!analysis::readsMemory(stage.module, id)) continue;
      for (const ir::GlobalId resource : stage.resourcesOf(stage.module[id].operands[0])) {
        addReads(stage, id, resource, reads);
      }
    }
    all.insert(all.end(), reads.begin(), reads.end());
  }
  return all;
}

}  // namespace matiz::study::check
