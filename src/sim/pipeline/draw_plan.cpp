#include "sim/pipeline/draw_plan.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/error.hpp"
#include "frame/passes.hpp"

namespace matiz::sim {
namespace {

using ir::BuiltinValue;

constexpr uint64_t kMostDrawnVertices = uint64_t{1} << 31;

/// As WebGPU allows, a draw whose counts come from a buffer is skipped if it lacks indices.
Elements elementsOf(const Memory& memory, const frame::Draw& draw, frame::Topology topology) {
  const auto baseVertex = static_cast<uint32_t>(draw.indices ? draw.indices->baseVertex : 0);
  std::array<uint32_t, 5> words{draw.count, draw.instanceCount, draw.first,
                                draw.indices ? baseVertex : draw.firstInstance, draw.firstInstance};
  if (draw.indirect) {
    std::memcpy(words.data(), &memory.buffer(draw.indirect->buffer)[draw.indirect->offset],
                (draw.indices ? 5 : 4) * sizeof(uint32_t));
  }
  const uint32_t first = words[2];
  Elements elements{.topology = topology,
                    .count = words[0],
                    .baseVertex = draw.indices ? words[3] : first,
                    .instanceCount = words[1],
                    .firstInstance = words[draw.indices ? 4 : 3]};
  if (draw.indices) {
    const frame::BufferRange& range = draw.indices->buffer;
    const size_t each = draw.indices->format == frame::IndexFormat::Uint16 ? 2 : 4;
    if ((uint64_t{first} + elements.count) * each > frame::sizeOf(memory.frame(), range)) return {};
    elements.indexBytes = each;
    elements.indices =
        memory.buffer(range.buffer).subspan(range.offset + (first * each), elements.count * each);
  }
  if (uint64_t{elements.count} * elements.instanceCount > kMostDrawnVertices) {
    throw inputError("a draw of {} vertices in {} instances is too large to simulate",
                     elements.count, elements.instanceCount);
  }
  return elements;
}

void linkAttributes(DrawPlan& plan) {
  for (size_t slot = 0; slot < plan.pipeline.vertexLayouts.size(); ++slot) {
    for (const frame::VertexAttribute& attribute : plan.pipeline.vertexLayouts[slot].attributes) {
      if (const auto port = findPort(plan.vertex.inputs, BuiltinValue::None, attribute.location)) {
        plan.attributes.push_back({*port, attribute, slot});
      }
    }
  }
}

void linkVaryings(DrawPlan& plan, Executor& fragment) {
  for (size_t port = 0; port < plan.fragment->inputs.size(); ++port) {
    const Port& input = plan.fragment->inputs[port];
    if (input.io.builtin != BuiltinValue::None) continue;
    for (uint32_t component = 0; component < input.width; ++component) {
      if (fragment.input(port, component) == nullptr) continue;
      plan.varyings.push_back(
          {findPort(plan.vertex.outputs, BuiltinValue::None, input.io.location).value(),
           component});
      plan.setup.varyings.push_back(interpolationOf(input));
    }
  }
}

bool asksForSamples(const Port& input) {
  return input.io.builtin == BuiltinValue::SampleIndex ||
         (input.io.sampling == ir::Sampling::Sample &&
          interpolationOf(input) != ir::Interpolation::Flat);
}

DepthTiming timingOf(const DrawPlan& plan, const DeviceProfile& profile) {
  if (!plan.depthTest.isActive()) return DepthTiming::Never;
  if (plan.fragment == nullptr) return DepthTiming::Early;
  const Program& shader = *plan.fragment;
  if (shader.writesMemory || findPort(shader.outputs, BuiltinValue::FragDepth)) {
    return DepthTiming::Late;
  }
  const bool dropsSamples = shader.discards || plan.pipeline.alphaToCoverage ||
                            findPort(shader.outputs, BuiltinValue::SampleMask);
  if (!dropsSamples) return DepthTiming::Early;
  if (profile.discardDelaysDepth || plan.depthTest.writesOnFailure) return DepthTiming::Late;
  return plan.depthTest.writes ? DepthTiming::EarlyWithLateWrite : DepthTiming::Early;
}

}  // namespace

DrawPlan::DrawPlan(const Gpu& gpu, Cores& cores, const frame::RenderPass& pass, size_t index)
    : call(index),
      draw(pass.draws[index]),
      pipeline(gpu.memory.frame().renderPipelines[draw.pipeline]),
      vertex(cores.use(pipeline.vertex)),
      fragment(pipeline.fragment ? &cores.use(*pipeline.fragment) : nullptr),
      elements(elementsOf(gpu.memory, draw, pipeline.topology)) {
  const auto [size, samples] = frame::targetOf(gpu.memory.frame(), pass);
  setup = {.size = size,
           .samples = samples,
           .viewport = draw.viewport.value_or(frame::Viewport{0, 0, static_cast<float>(size.width),
                                                              static_cast<float>(size.height)}),
           .scissor = draw.scissor.value_or(frame::Rect{0, 0, size.width, size.height}),
           .frontFace = pipeline.frontFace,
           .cull = pipeline.cull,
           .verticesPerPrimitive = elements.verticesPerPrimitive()};
  sampleMask = spreadSamples(pipeline.sampleMask) * 0xF & coverageOf(0xF, samples);
  linkAttributes(*this);
  if (fragment != nullptr) {
    linkVaryings(*this, cores[0].executor(*fragment));
    shadesPerSample = samples > 1 && std::ranges::any_of(fragment->inputs, asksForSamples);
  }

  depthRange = {setup.viewport.minDepth, setup.viewport.maxDepth};
  if (pass.depth) {
    const ir::TextureFormat format = gpu.memory.frame().textures[pass.depth->view.texture].format;
    const frame::DepthStencilState& state = pipeline.depthStencil;
    depthRange = {depthRange.least, depthRange.greatest, format,
                  state.bias,       state.biasSlope,     state.biasClamp};
    depthTest = DepthTest(state, draw.stencilReference, format, pass.depth->readOnly);
    depthTiming = timingOf(*this, gpu.options.profile);
  }
}

std::optional<size_t> findPort(std::span<const Port> ports, BuiltinValue builtin,
                               uint32_t location) {
  const auto found = std::ranges::find_if(ports, [&](const Port& port) {
    return port.io.builtin == builtin &&
           (builtin != BuiltinValue::None || port.io.location == location);
  });
  if (found == ports.end()) return std::nullopt;
  return found - ports.begin();
}

ir::Interpolation interpolationOf(const Port& port) {
  return ir::isFloat(port.kind) ? port.io.interpolation : ir::Interpolation::Flat;
}

}  // namespace matiz::sim
