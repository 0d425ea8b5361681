#include "sim/drawing.hpp"

#include <random>

#include <fmt/core.h>

#include "wgsl/reader.hpp"

namespace matiz::sim {
namespace {

std::shared_ptr<const ir::Module> moduleOf(std::string_view source) {
  const SourceFile file{"drawing.wgsl", std::string(source)};
  return std::make_shared<const ir::Module>(wgsl::read({&file, 1}));
}

}  // namespace

Drawing::Drawing(frame::Extent size, uint32_t samples, ir::TextureFormat format)
    : Sketch(size, format), samples_(samples) {
  if (samples == 1) return;
  pass().colors[0] = {.view = {addTarget("samples", format, samples)},
                      .resolve = frame::TextureView{frame.output}};
}

void Drawing::addDepth(ir::TextureFormat format) {
  pass().depth = frame::DepthAttachment{{addTarget("depth", format, samples_)}};
}

frame::Draw& Drawing::addWgsl(std::string_view source, uint32_t count) {
  const auto module = moduleOf(source);
  const frame::RenderPipelineId id =
      frame.renderPipelines.add({.vertex = test::shaderOf(module, ir::Stage::Vertex),
                                 .fragment = test::shaderOf(module, ir::Stage::Fragment)});
  return pass().draws.emplace_back(frame::Draw{.pipeline = id, .count = count});
}

frame::Draw& Drawing::addRandom(uint32_t count, float spread, std::string_view fragment,
                                std::string_view interpolation) {
  std::mt19937 random(frame.buffers.size());
  const auto between = [&](float low, float high) {
    return low + ((high - low) * static_cast<float>(random() >> 8) * 0x1p-24F);
  };
  std::vector<float> positions;
  std::vector<float> colors;
  std::array<float, 2> centre{};
  for (uint32_t i = 0; i < count; ++i) {
    if (i % 3 == 0) centre = {between(-1, 1), between(-1, 1)};
    const float w = between(0.5, 3);
    for (const float axis : centre) positions.push_back((axis + between(-spread, spread)) * w);
    positions.insert(positions.end(), {between(-0.1F, 1.1F) * w, w});
    colors.insert(colors.end(), {between(0, 1), between(0, 1), between(0, 1), between(0, 1)});
  }
  addWgsl(fmt::format(R"({}
      struct Varyings {{ @builtin(position) position: vec4f, @location(0) {} color: vec4f }}
      @vertex fn v(@location(0) position: vec4f, @location(1) color: vec4f) -> Varyings {{
        return Varyings(position, color);
      }})",
                      fragment, interpolation),
          count);
  feed(0, {}, addBuffer(positions));
  feed(1, {}, addBuffer(colors));
  return draw();
}

frame::Dispatch& Drawing::addKernel(std::string_view source, frame::BufferId buffer) {
  const frame::Dispatch dispatch{.pipeline = frame.computePipelines.add({"", {moduleOf(source)}}),
                                 .bindings = {{{0, 0}, frame::BufferRange{buffer}}}};
  frame.steps.emplace_back(frame::ComputePass{.dispatches = {dispatch}});
  return std::get<frame::ComputePass>(frame.steps.back()).dispatches.back();
}

}  // namespace matiz::sim
