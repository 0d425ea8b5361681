#include "support/frames/sketch.hpp"

#include <fmt/core.h>

#include "glsl/reader.hpp"

namespace matiz::test {
namespace {

glsl::StageSource sourceOf(std::string_view text, ir::Stage stage) {
  return {{"sketch.glsl", fmt::format("#version 300 es\nprecision highp float;\n{}\n", text)},
          stage};
}

}  // namespace

frame::Shader shaderOf(const std::shared_ptr<const ir::Module>& module, ir::Stage stage) {
  return {module, static_cast<size_t>(module->findEntryPoint(stage) - module->entryPoints.data())};
}

std::vector<double> reds(const frame::Image& image) {
  std::vector<frame::Texel> texels(image.size.texels());
  frame::decodeTexels(image.format, image.bytes.data(), texels);
  std::vector<double> values;
  values.reserve(texels.size());
  for (const frame::Texel& texel : texels) values.push_back(texel[0]);
  return values;
}

Sketch::Sketch(frame::Extent size, ir::TextureFormat format) {
  frame.output = frame.textures.add({.name = "output", .format = format, .size = size});
  addPass(frame.output);
}

frame::TextureId Sketch::addTarget(std::string name, ir::TextureFormat format, uint32_t samples) {
  return frame.textures.add({.name = std::move(name),
                             .format = format,
                             .size = frame.textures[frame.output].size,
                             .samples = samples});
}

frame::TextureId Sketch::addTexture(ir::TextureFormat format, frame::Extent size,
                                    const std::vector<double>& values, ir::Dimension dimension,
                                    bool mipmapped) {
  frame::Image image = frame::Image::blank(format, size);
  for (size_t i = 0; i < values.size(); ++i) {
    frame::encodeTexel(format, {values[i]}, &image.bytes[i * ir::info(format).bytes]);
  }
  return frame.textures.add(frame::makeTexture("picture", std::move(image), dimension, mipmapped));
}

frame::RenderPass& Sketch::addPass(frame::TextureId target) {
  frame.steps.emplace_back(frame::RenderPass{.colors = {{.view = {target}}}});
  return pass();
}

frame::Draw& Sketch::addDraw(std::string_view fragment, std::string_view vertex) {
  const glsl::StageSource stages[] = {sourceOf(vertex, ir::Stage::Vertex),
                                      sourceOf(fragment, ir::Stage::Fragment)};
  const auto module = std::make_shared<const ir::Module>(glsl::read(stages).module);
  const frame::RenderPipelineId id =
      frame.renderPipelines.add({.name = "sketch",
                                 .vertex = shaderOf(module, ir::Stage::Vertex),
                                 .fragment = shaderOf(module, ir::Stage::Fragment)});
  return pass().draws.emplace_back(frame::Draw{.pipeline = id, .count = 3});
}

frame::Draw& Sketch::fill(std::string_view value, std::string_view declarations) {
  return addDraw(
      fmt::format("{}\nout vec4 color; void main() {{ color = vec4({}); }}", declarations, value));
}

void Sketch::bindUniforms(frame::BufferId buffer) {
  draw().bindings.push_back({{0, 0}, frame::BufferRange{buffer}});
}

void Sketch::bindTexture(std::string_view name, frame::TextureView view, frame::Filter filter) {
  const ir::Module& module = *pipeline().fragment->module;
  for (const ir::GlobalId id : module.globals.ids()) {
    if (module.nameOf(id) != name || !module[id].sampler) continue;
    draw().bindings.push_back({module[id].binding, view});
    draw().bindings.push_back(
        {module[module[id].sampler].binding, frame.samplers.add({filter, filter})});
  }
}

void Sketch::feed(uint32_t location, frame::VertexFormat format, frame::BufferId buffer,
                  bool perInstance) {
  pipeline().vertexLayouts.push_back(
      {format.components * format.bytesPerComponent, perInstance, {{location, format}}});
  draw().vertexBuffers.push_back({buffer});
}

frame::Dispatch& Sketch::addDispatch(ir::Module module, const ComputeBody& body) {
  const ir::GlobalId invocation =
      module.addGlobal("invocation", {.type = ir::vectorType(ir::ScalarKind::Uint, 3),
                                      .space = ir::AddressSpace::Input,
                                      .access = ir::Access::Read,
                                      .io = {.builtin = ir::BuiltinValue::GlobalInvocationId}});
  const ir::FunctionId function = module.addFunction("main");
  const ir::Builder builder(module, module[function].body);
  body(builder, builder.component(builder.load(invocation), 0));
  const ir::ValueId one = builder.number(ir::kUint, 1);
  module.entryPoints.push_back(
      {"main", ir::Stage::Compute, function, {invocation}, {}, {one, one, one}});

  const frame::ComputePipelineId id = frame.computePipelines.add(
      {"sketch", {std::make_shared<const ir::Module>(std::move(module))}});
  frame.steps.emplace_back(frame::ComputePass{.dispatches = {{.pipeline = id}}});
  return std::get<frame::ComputePass>(frame.steps.back()).dispatches.back();
}

frame::Dispatch& Sketch::addIncrement(frame::BufferId buffer, uint32_t count) {
  // In group 1, so that group 0 is left empty.
  constexpr ir::BindingPoint kPoint{1, 2};
  ir::Module module;
  const ir::Builder root(module, module.root);
  const ir::ValueId amount = root.append({.op = ir::Op::Override,
                                          .type = ir::kUint,
                                          .operands = {root.number(ir::kUint, 1)},
                                          .name = "amount"});
  const ir::GlobalId numbers =
      module.addGlobal("numbers", {.type = module.types.array(ir::kUint, 0),
                                   .space = ir::AddressSpace::Storage,
                                   .binding = kPoint});
  frame::Dispatch& dispatch =
      addDispatch(std::move(module), [&](const ir::Builder& b, ir::ValueId x) {
        const ir::ValueId number = b.index(b.module()[numbers].value, x);
        b.store(number, b.op(ir::Op::Add, {b.load(number), amount}));
      });
  dispatch.bindings = {{kPoint, frame::BufferRange{buffer}}};
  dispatch.workgroups = {count, 1, 1};
  return dispatch;
}

}  // namespace matiz::test
