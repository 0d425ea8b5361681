#include "sim/pipeline/fragment_ports.hpp"

#include <algorithm>
#include <bit>

namespace matiz::sim {
namespace {

constexpr LaneWords filledWith(float value) {
  LaneWords words{};
  words.fill(std::bit_cast<Word>(value));
  return words;
}

/// For the channels that an output lacks.
constexpr LaneWords kZeroLanes = filledWith(0);
constexpr LaneWords kOneLanes = filledWith(1);

FragmentInputs::Set& setFor(FragmentInputs& inputs, const Port& port) {
  const ir::Interpolation interpolation = interpolationOf(port);
  const auto found = std::ranges::find_if(inputs.sets, [&](const FragmentInputs::Set& set) {
    return set.interpolation == interpolation && set.sampling == port.io.sampling;
  });
  if (found != inputs.sets.end()) return *found;
  return inputs.sets.emplace_back(FragmentInputs::Set{interpolation, port.io.sampling});
}

FragmentInputs inputsOf(const Program& program, Executor& executor) {
  using enum ir::BuiltinValue;
  FragmentInputs inputs;
  uint32_t word = 0;
  for (size_t index = 0; index < program.inputs.size(); ++index) {
    const Port& port = program.inputs[index];
    for (uint32_t component = 0; component < port.width; ++component) {
      Word* lanes = executor.input(index, component);
      if (lanes == nullptr) continue;
      switch (port.io.builtin) {
        case FragCoord: inputs.fragCoord[component] = lanes; break;
        case PointCoord: inputs.pointCoord[component] = lanes; break;
        case FrontFacing: inputs.frontFacing = lanes; break;
        case SampleIndex: inputs.sampleIndex = lanes; break;
        case SampleMask: inputs.sampleMask = lanes; break;
        default: setFor(inputs, port).varyings.push_back({lanes, word++});
      }
    }
  }
  return inputs;
}

}  // namespace

FragmentPorts::FragmentPorts(const DrawPlan& plan, const Canvas& canvas, Executor& executor)
    : inputs(inputsOf(*plan.fragment, executor)) {
  for (size_t index = 0; index < plan.fragment->outputs.size(); ++index) {
    const Port& port = plan.fragment->outputs[index];
    if (port.io.builtin == ir::BuiltinValue::FragDepth) depth = executor.output(index, 0);
    if (port.io.builtin == ir::BuiltinValue::SampleMask) sampleMask = executor.output(index, 0);
    if (port.io.builtin != ir::BuiltinValue::None) continue;

    const uint32_t location = port.io.location;
    std::array channels{kZeroLanes.data(), kZeroLanes.data(), kZeroLanes.data(), kOneLanes.data()};
    for (uint32_t i = 0; i < port.width; ++i) channels[i] = executor.output(index, i);
    if (location == 0 && plan.pipeline.alphaToCoverage) coverageAlpha = channels[3];

    const std::vector<frame::ColorState>& states = plan.pipeline.colors;
    const frame::ColorState state =
        location < states.size() ? states[location] : frame::ColorState{};
    if (location >= canvas.colors.size() || (state.writeMask & 0xF) == 0) continue;
    colors.push_back({&canvas.colors[location], state, plan.draw.blendConstant, channels});
    blends |= state.blend.has_value();
  }
}

}  // namespace matiz::sim
