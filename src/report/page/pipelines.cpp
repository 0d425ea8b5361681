#include "report/page/pipelines.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "device/portable.hpp"
#include "frame/passes.hpp"
#include "glsl/writer.hpp"
#include "ir/walk.hpp"
#include "report/page/terms.hpp"
#include "transform/entry_point.hpp"
#include "wgsl/writer.hpp"

namespace matiz::report::page {
namespace {

Json pointOf(ir::BindingPoint point) {
  return {{"group", point.group}, {"binding", point.binding}};
}

Json describeWgsl(Library& library, const frame::Shader& shader, const wgsl::Output& output) {
  Json constants = Json::object();
  for (const Reflection::Override& declared : output.reflection.overrides) {
    const auto given = shader.overrides.find(declared.name);
    if (given == shader.overrides.end()) continue;
    constants[declared.id ? std::to_string(*declared.id) : declared.writtenName] = given->second;
  }
  return {{"shader", library.shaders.add(output.text)},
          {"entryPoint", output.reflection.entryPoints[shader.entryIndex].writtenName},
          {"constants", std::move(constants)}};
}

Json describeUniform(const Reflection::Resource& resource) {
  Json json = pointOf(resource.binding);
  json["name"] = resource.writtenName;
  if (resource.kind == Reflection::ResourceKind::Texture) {
    json["kind"] = "texture";
    if (resource.sampler) json["sampler"] = pointOf(*resource.sampler);
    return json;
  }
  json["kind"] = resource.isLoose ? "loose" : "block";
  if (resource.isTargetHeight) json["kind"] = "height";
  json["size"] = resource.size;
  json["fields"] = Json::array();
  if (json["kind"] == "block") return json;
  for (const Reflection::Field& field : resource.fields) {
    json["fields"].push_back(
        {{"name", field.writtenName},
         {"offset", field.offset},
         {"arrayStride", field.arrayStride},
         {"matrixStride", field.matrixStride},
         {"half", field.type.starts_with("f16") || field.type == "float16_t"}});
  }
  return json;
}

Json describeGlsl(Library& library, const frame::Shader& shader, const glsl::Output& output) {
  const ir::Module& module = *shader.module;
  Json uniforms = Json::array();
  for (const Reflection::Resource& resource : output.reflection.resources) {
    if (resource.kind == Reflection::ResourceKind::Sampler) continue;
    uniforms.push_back(describeUniform(resource));
  }
  const std::vector<ir::GlobalId>& inputs = shader.entry().inputs;
  const bool hasFlat = std::ranges::any_of(inputs, [&](ir::GlobalId id) {
    return module[id].io.builtin == ir::BuiltinValue::None &&
           module[id].io.interpolation == ir::Interpolation::Flat;
  });
  const ir::GlobalId instance =
      transform::findBuiltin(module, inputs, ir::BuiltinValue::InstanceIndex);
  return {{"shader", library.shaders.add(output.vertex + output.fragment)},
          {"uniforms", std::move(uniforms)},
          {"hasFlatInputs", hasFlat},
          {"readsInstanceIndex",
           std::ranges::count(ir::usedGlobals(module, shader.entry().function), instance) > 0}};
}

template <class Write>
Json orRefusal(const Write& write) {
  try {
    return write();
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::Input) throw;
    return {{"refusal", error.message()}};
  }
}

std::string_view samplerType(const frame::Frame& frame, const frame::Binding* binding) {
  const frame::Sampler& sampler = frame.samplers[std::get<frame::SamplerId>(binding->resource)];
  if (sampler.compare) return "comparison";
  return device::filters(sampler) ? "filtering" : "non-filtering";
}

std::string_view sampleType(const frame::Frame& frame, const frame::Slot& slot,
                            std::span<const frame::Binding> bindings) {
  const ir::TextureType& type = slot.type->texture;
  if (type.depth) return "depth";
  if (type.sampled == ir::ScalarKind::Int) return "sint";
  if (type.sampled == ir::ScalarKind::Uint) return "uint";
  const bool isFiltered = std::ranges::any_of(slot.samplers, [&](ir::BindingPoint point) {
    return samplerType(frame, frame::findBinding(bindings, point)) == "filtering";
  });
  return isFiltered ? "float" : "unfilterable-float";
}

void describeSlot(const frame::Frame& frame, const frame::Slot& slot,
                  std::span<const frame::Binding> bindings, Json& entry) {
  const ir::TextureType& type = slot.type->texture;
  if (slot.space == ir::AddressSpace::Uniform) {
    entry["buffer"]["type"] = "uniform";
  } else if (slot.space == ir::AddressSpace::Storage) {
    entry["buffer"]["type"] = slot.access == ir::Access::Read ? "read-only-storage" : "storage";
  } else if (slot.type->kind == ir::TypeKind::Sampler) {
    entry["sampler"]["type"] = samplerType(frame, frame::findBinding(bindings, slot.point));
  } else if (type.storageFormat) {
    entry["storageTexture"] = {{"access", term(slot.access)},
                               {"format", info(*type.storageFormat).name},
                               {"viewDimension", term(type.dimension)}};
  } else if (entry["texture"]["sampleType"] != "float") {  // Else the other stage filters it.
    entry["texture"] = {{"sampleType", sampleType(frame, slot, bindings)},
                        {"viewDimension", term(type.dimension)},
                        {"multisampled", type.multisampled}};
  }
}

}  // namespace

const PipelineWriter::Stage& PipelineWriter::stageOf(const frame::Shader& shader) {
  const auto [known, isNew] =
      stages_.try_emplace({shader.module, shader.entryIndex, shader.overrides});
  Stage& stage = known->second;
  if (!isNew) return stage;

  stage.slots = frame::slotsOf(shader);
  stage.json["wgsl"] = orRefusal([&] {
    const wgsl::Output output = wgsl::write(*shader.module);
    for (const Reflection::Resource& resource : output.reflection.resources) {
      if (resource.isTargetHeight &&
          std::ranges::count(resource.stages, shader.entry().stage) > 0) {
        stage.targetHeight = resource.binding;
      }
    }
    return describeWgsl(library_, shader, output);
  });
  stage.json["glsl"] = orRefusal([&] {
    ir::Module module = *shader.module;
    module.entryPoints = {shader.entry()};
    return describeGlsl(
        library_, shader,
        glsl::write(std::move(module), {.overrides = shader.overrides, .isSeparate = true}));
  });
  return stage;
}

Json PipelineWriter::layoutOf(const frame::Frame& frame,
                              std::span<const frame::Shader* const> shaders,
                              std::span<const frame::Binding> bindings) {
  std::map<ir::BindingPoint, Json> entries;
  const auto entryAt = [&](ir::BindingPoint point, ir::Stage stage) -> Json& {
    Json& entry = entries.try_emplace(point, pointOf(point)).first->second;
    entry["visibility"] = entry.value("visibility", 0U) | (1U << static_cast<uint32_t>(stage));
    return entry;
  };
  for (const frame::Shader* shader : shaders) {
    const Stage& stage = stageOf(*shader);
    for (const frame::Slot& slot : stage.slots) {
      describeSlot(frame, slot, bindings, entryAt(slot.point, slot.stage));
    }
    if (stage.targetHeight) {
      Json& entry = entryAt(*stage.targetHeight, shader->entry().stage);
      entry["buffer"]["type"] = "uniform";
      entry["isTargetHeight"] = true;
    }
  }
  Json layout = Json::array();
  for (auto& [point, entry] : entries) layout.push_back(std::move(entry));
  return layout;
}

size_t PipelineWriter::add(const frame::Frame& frame, const frame::RenderPass& pass,
                           const frame::Draw& draw) {
  const frame::RenderPipeline& pipeline = frame.renderPipelines[draw.pipeline];
  const auto formatOf = [&](const frame::TextureView& view) {
    return frame.textures[view.texture].format;
  };
  std::vector shaders{&pipeline.vertex};
  Json json{{"vertex", stageOf(pipeline.vertex).json},
            {"buffers", Json::array()},
            {"targets", Json::array()},
            {"primitive", describePrimitive(pipeline)},
            {"multisample",
             {{"count", frame::targetOf(frame, pass).samples},
              {"mask", pipeline.sampleMask},
              {"alphaToCoverageEnabled", pipeline.alphaToCoverage}}}};
  for (const frame::VertexLayout& layout : pipeline.vertexLayouts) {
    json["buffers"].push_back(describe(layout));
  }
  if (draw.indices && frame::isStrip(pipeline.topology)) {
    json["primitive"]["stripIndexFormat"] = term(draw.indices->format);
  }
  if (pass.depth)
    json["depthStencil"] = describe(pipeline.depthStencil, formatOf(pass.depth->view));
  if (pipeline.fragment) {
    shaders.push_back(&*pipeline.fragment);
    json["fragment"] = stageOf(*pipeline.fragment).json;
    const std::vector<frame::ColorState> colors = device::colorStates(pipeline, pass);
    for (size_t i = 0; i < colors.size(); ++i) {
      json["targets"].push_back(describe(colors[i], formatOf(pass.colors[i].view)));
    }
  }
  json["layout"] = layoutOf(frame, shaders, draw.bindings);
  return library_.pipelines.add(std::move(json));
}

size_t PipelineWriter::add(const frame::Frame& frame, const frame::Dispatch& dispatch) {
  const frame::Shader* shader = &frame.computePipelines[dispatch.pipeline].compute;
  return library_.pipelines.add({{"compute", stageOf(*shader).json},
                                 {"layout", layoutOf(frame, {&shader, 1}, dispatch.bindings)}});
}

}  // namespace matiz::report::page
