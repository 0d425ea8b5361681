#include "report/page/steps.hpp"

#include "report/page/terms.hpp"

namespace matiz::report::page {
namespace {

/// GPUTextureUsage.
enum UsageFlag : uint8_t { kSampled = 4, kStorage = 8, kAttachment = 16 };

struct StepDescriber {
  Library& library;
  const Scaling& scaling;
  PipelineWriter& pipelines;
  const frame::Frame& frame;
  const Places& places;

  Json view(const frame::TextureView& given, UsageFlag usage) const {
    const size_t place = places.textures.at(given.texture);
    library.textures[place]["usage"] = library.textures[place].value("usage", 0) | usage;
    Json json{{"texture", place}, {"level", given.firstLevel}, {"layer", given.firstLayer}};
    if (given.levels) json["levels"] = *given.levels;
    if (given.layers) json["layers"] = *given.layers;
    return json;
  }

  Json range(const frame::BufferRange& given) const {
    Json json{{"buffer", places.buffers.at(given.buffer)}, {"offset", given.offset}};
    if (given.size) json["size"] = *given.size;
    return json;
  }

  Json resource(const frame::Slot& slot, const frame::Binding& binding) const {
    if (const auto* buffer = std::get_if<frame::BufferRange>(&binding.resource)) {
      return range(*buffer);
    }
    if (const auto* texture = std::get_if<frame::TextureView>(&binding.resource)) {
      return view(*texture, slot.type->texture.storageFormat ? kStorage : kSampled);
    }
    const frame::Sampler& sampler = frame.samplers[std::get<frame::SamplerId>(binding.resource)];
    return {{"sampler", library.samplers.add(describe(sampler))}};
  }

  /// By "group:binding", and without those that no shader uses.
  size_t bindings(std::initializer_list<const frame::Shader*> shaders,
                  std::span<const frame::Binding> given) const {
    Json json = Json::object();
    for (const frame::Shader* shader : shaders) {
      if (shader == nullptr) continue;
      for (const frame::Slot& slot : pipelines.slotsOf(*shader)) {
        const std::string key =
            std::to_string(slot.point.group) + ':' + std::to_string(slot.point.binding);
        json[key] = resource(slot, *frame::findBinding(given, slot.point));
      }
    }
    return library.bindings.add(std::move(json));
  }

  size_t geometry(const frame::Draw& draw) const {
    Json json{{"buffers", Json::array()},
              {"count", draw.count},
              {"first", draw.first},
              {"instances", draw.instanceCount},
              {"firstInstance", draw.firstInstance},
              {"baseVertex", draw.indices ? draw.indices->baseVertex : 0}};
    for (const frame::BufferRange& buffer : draw.vertexBuffers) {
      json["buffers"].push_back(range(buffer));
    }
    if (draw.indices) {
      json["indices"] = range(draw.indices->buffer);
      json["indexFormat"] = term(draw.indices->format);
    }
    if (draw.indirect) json["indirect"] = range(*draw.indirect);
    return library.geometries.add(std::move(json));
  }

  Json call(const frame::RenderPass& pass, const frame::Draw& draw) const {
    const frame::RenderPipeline& pipeline = frame.renderPipelines[draw.pipeline];
    const frame::Shader* fragment = pipeline.fragment ? &*pipeline.fragment : nullptr;
    Json json{{"pipeline", pipelines.add(frame, pass, draw)},
              {"bindings", bindings({&pipeline.vertex, fragment}, draw.bindings)},
              {"geometry", geometry(draw)}};
    if (const auto& v = draw.viewport) {
      json["viewport"] = {v->x, v->y, v->width, v->height, v->minDepth, v->maxDepth};
    }
    if (const auto& r = draw.scissor) json["scissor"] = {r->x, r->y, r->width, r->height};
    if (draw.blendConstant != std::array<double, 4>{}) json["blendConstant"] = draw.blendConstant;
    if (draw.stencilReference != 0) json["stencilReference"] = draw.stencilReference;
    return json;
  }

  Json operator()(const frame::RenderPass& pass) const {
    Json json{{"kind", "render"},
              {"name", pass.name},
              {"colors", Json::array()},
              {"draws", Json::array()}};
    for (const frame::ColorAttachment& color : pass.colors) {
      json["colors"].push_back({{"view", view(color.view, kAttachment)},
                                {"load", term(color.load)},
                                {"store", term(color.store)},
                                {"clear", color.clear}});
      if (color.resolve) json["colors"].back()["resolve"] = view(*color.resolve, kAttachment);
    }
    if (const auto& depth = pass.depth) {
      json["depth"] = {{"view", view(depth->view, kAttachment)},
                       {"load", term(depth->load)},
                       {"store", term(depth->store)},
                       {"clear", depth->clear},
                       {"stencilLoad", term(depth->stencilLoad)},
                       {"stencilStore", term(depth->stencilStore)},
                       {"stencilClear", depth->stencilClear},
                       {"readOnly", depth->readOnly}};
    }
    for (const frame::Draw& draw : pass.draws) json["draws"].push_back(call(pass, draw));
    return json;
  }

  Json operator()(const frame::ComputePass& pass) const {
    Json dispatches = Json::array();
    for (const frame::Dispatch& dispatch : pass.dispatches) {
      const frame::Shader& shader = frame.computePipelines[dispatch.pipeline].compute;
      Json json{{"pipeline", pipelines.add(frame, dispatch)},
                {"bindings", bindings({&shader}, dispatch.bindings)},
                {"workgroups", dispatch.workgroups},
                {"powers", scaling.ofDispatch(pass.name, dispatches.size())}};
      if (dispatch.indirect) json["indirect"] = range(*dispatch.indirect);
      dispatches.push_back(std::move(json));
    }
    return {{"kind", "compute"}, {"name", pass.name}, {"dispatches", std::move(dispatches)}};
  }

  Json operator()(const frame::BufferWrite& write) const {
    return {{"kind", "write"},
            {"to", range({write.buffer, write.offset})},
            {"bytes", library.store(*write.bytes)}};
  }

  Json operator()(const frame::BufferCopy& copy) const {
    return {{"kind", "copyBuffer"},
            {"from", range(copy.from)},
            {"to", range({copy.to, copy.toOffset})}};
  }

  Json operator()(const frame::TextureCopy& copy) const {
    const auto corner = [&](const frame::TexelPosition& at) -> Json {
      return {
          {"texture", places.textures.at(at.texture)}, {"level", at.level}, {"origin", at.origin}};
    };
    return {{"kind", "copyTexture"},
            {"from", corner(copy.from)},
            {"to", corner(copy.to)},
            {"size", {copy.size.width, copy.size.height, copy.size.depth}}};
  }
};

}  // namespace

size_t StepWriter::add(const frame::Frame& frame, const frame::Step& step, const Places& places) {
  return library_.steps.add(
      std::visit(StepDescriber{library_, scaling_, pipelines_, frame, places}, step));
}

}  // namespace matiz::report::page
