#include "frame/usage.hpp"

#include <map>
#include <tuple>

#include "frame/passes.hpp"
#include "frame/slots.hpp"

namespace matiz::frame {
namespace {

using SeenUses = std::set<std::tuple<uint32_t, Role, bool, bool, bool>>;

template <class Resource>
void addOnce(std::vector<Use<Resource>>& uses, SeenUses& seen, const Use<Resource>& use) {
  if (seen.insert({use.id.index, use.role, use.reads, use.writes, use.replaces}).second) {
    uses.push_back(use);
  }
}

class Collector {
 public:
  explicit Collector(const Frame& frame) : frame_(frame) {}

  Usage take() { return std::move(usage_); }

  void operator()(const RenderPass& pass) {
    for (const ColorAttachment& color : pass.colors) {
      attach(color.view, color.load == LoadOp::Load);
      if (color.resolve) attach(*color.resolve, false);
    }
    if (pass.depth) attach(*pass.depth);

    std::map<RenderPipelineId, std::vector<Slot>> slots;
    for (const Draw& draw : pass.draws) {
      const auto [known, isNew] = slots.try_emplace(draw.pipeline);
      if (isNew) known->second = slotsOf(frame_.renderPipelines[draw.pipeline]);
      bind(known->second, draw.bindings);
      for (const BufferRange& range : draw.vertexBuffers) read(range, Role::Vertex);
      if (draw.indices) read(draw.indices->buffer, Role::Index);
      if (draw.indirect) read(*draw.indirect, Role::Indirect);
    }
  }

  void operator()(const ComputePass& pass) {
    for (const Dispatch& dispatch : pass.dispatches) {
      bind(slotsOf(frame_.computePipelines[dispatch.pipeline].compute), dispatch.bindings);
      if (dispatch.indirect) read(*dispatch.indirect, Role::Indirect);
    }
  }

  void operator()(const BufferWrite& write) { copyTo(write.buffer, write.bytes->size()); }

  void operator()(const BufferCopy& copy) {
    read(copy.from, Role::Copy);
    copyTo(copy.to, sizeOf(frame_, copy.from));
  }

  void operator()(const TextureCopy& copy) {
    const Texture& to = frame_.textures[copy.to.texture];
    add(Use<Texture>{.id = copy.from.texture, .reads = true});
    add(Use<Texture>{
        .id = copy.to.texture, .writes = true, .replaces = to.levels == 1 && to.size == copy.size});
  }

 private:
  void add(const Use<Buffer>& use) { addOnce(usage_.buffers, seenBuffers_, use); }
  void add(const Use<Texture>& use) { addOnce(usage_.textures, seenTextures_, use); }

  void read(const BufferRange& range, Role role) {
    add(Use<Buffer>{.id = range.buffer, .role = role, .reads = true});
  }

  void copyTo(BufferId id, uint64_t size) {
    add(Use<Buffer>{.id = id, .writes = true, .replaces = size == frame_.buffers[id].size});
  }

  void attach(const TextureView& view, bool loads) {
    const Texture& texture = frame_.textures[view.texture];
    const bool isWhole = texture.levels == 1 && texture.size.depth == 1;
    add(Use<Texture>{view.texture, Role::Attachment, loads, true, isWhole && !loads});
  }

  void attach(const DepthAttachment& depth) {
    if (depth.readOnly) {
      add(Use<Texture>{.id = depth.view.texture, .role = Role::Attachment, .reads = true});
      return;
    }
    const bool stencil = hasStencil(frame_.textures[depth.view.texture].format);
    attach(depth.view,
           depth.load == LoadOp::Load || (stencil && depth.stencilLoad == LoadOp::Load));
  }

  void bind(const std::vector<Slot>& slots, const std::vector<Binding>& bindings) {
    for (const Slot& slot : slots) {
      const Binding* binding = findBinding(bindings, slot.point);
      if (binding == nullptr) continue;
      const bool reads = slot.access != ir::Access::Write;
      const bool writes = slot.access != ir::Access::Read;
      if (const auto* range = std::get_if<BufferRange>(&binding->resource)) {
        const Role role = slot.space == ir::AddressSpace::Uniform ? Role::Uniform : Role::Storage;
        add(Use<Buffer>{range->buffer, role, reads, writes});
      } else if (const auto* view = std::get_if<TextureView>(&binding->resource)) {
        const Role role = slot.type->texture.storageFormat ? Role::Storage : Role::Sampled;
        add(Use<Texture>{view->texture, role, reads, writes});
      }
    }
  }

  const Frame& frame_;
  Usage usage_;
  SeenUses seenBuffers_;
  SeenUses seenTextures_;
};

/// A run sees the one before it where it reads a resource that it has not yet replaced, and that
/// the same step or a later one writes.
template <class Resource>
struct CarryTracker {
  void step(const std::vector<Use<Resource>>& uses) {
    for (const auto& use : uses) {
      if (use.reads && !replaced.contains(use.id)) observed.insert(use.id);
    }
    for (const auto& use : uses) {
      if (use.writes && observed.contains(use.id)) carried.insert(use.id);
      if (use.replaces) replaced.insert(use.id);
    }
  }

  std::set<Id<Resource>> replaced;
  std::set<Id<Resource>> observed;
  std::set<Id<Resource>> carried;
};

}  // namespace

Usage usageOf(const Frame& frame, const Step& step) {
  Collector collector(frame);
  std::visit(collector, step);
  return collector.take();
}

ResourceSet writtenResources(const Frame& frame) {
  ResourceSet written;
  for (const Step& step : frame.steps) {
    const Usage usage = usageOf(frame, step);
    for (const auto& use : usage.buffers) {
      if (use.writes) written.buffers.insert(use.id);
    }
    for (const auto& use : usage.textures) {
      if (use.writes) written.textures.insert(use.id);
    }
  }
  return written;
}

ResourceSet carriedResources(const Frame& frame) {
  CarryTracker<Buffer> buffers;
  CarryTracker<Texture> textures;
  for (const Step& step : frame.steps) {
    const Usage usage = usageOf(frame, step);
    buffers.step(usage.buffers);
    textures.step(usage.textures);
  }
  return {std::move(buffers.carried), std::move(textures.carried)};
}

}  // namespace matiz::frame
