// The corpus's compute modules leave the same buffers and textures in the simulator as on WebGPU.

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include <gmock/gmock.h>

#include "scene/load.hpp"
#include "sim/simulate.hpp"
#include "study/guard.hpp"
#include "study/outputs.hpp"
#include "support/frames/shared_device.hpp"

namespace matiz::test {
namespace {

/// WGSL leaves it to the driver what such an index reads and writes.
bool indexesOutOfRange(const frame::Frame& frame) {
  const sim::FrameCounts counts = sim::simulate(frame).counts;
  const std::vector<sim::Hazard>& hazards = counts.passes[0].shaders[0].hazards;
  return std::ranges::count(hazards, sim::HazardKind::Index, &sim::Hazard::kind) > 0;
}

TEST(ComputeCorpus, GivesTheSameBuffersInTheSimulator) {
  const char* corpus = std::getenv("MATIZ_CORPUS");
  device::Device* webgpu = sharedDevice(device::Backend::WebGpu);
  if (corpus == nullptr || webgpu == nullptr) GTEST_SKIP() << "this needs MATIZ_CORPUS and WebGPU";
  size_t alike = 0;
  std::vector<std::string> differing;
  for (const std::vector<std::string>& paths : scene::listShaders(corpus + std::string("/wgsl"))) {
    const scene::Sources sources = scene::readSources(paths);
    for (const ir::EntryPoint& entry : sources.module.entryPoints) {
      if (entry.stage != ir::Stage::Compute) continue;
      scene::Options options{.source = {.entryPoints = {entry.name}}, .size = {{32, 32}}};
      // With more columns than channels, as is guessed, its invocations race for their results.
      if (sources.name == "tfjs-conv2d") options.uniforms = {{"uniforms.dimBOuter", {4}}};
      const frame::Frame frame = scene::loadScene(paths, options).frame;
      if (study::findEndlessLoops(*webgpu, {&frame, 1}, {5000, [](auto&&) {}})[0]) continue;
      const study::Outputs theirs = study::outputsOf(*webgpu, frame);
      const study::Outputs ours = study::outputsOf(*sharedDevice(device::Backend::Sim), frame);
      if (study::errorBetween(theirs, ours).matchingShare >= 0.99) {
        alike += theirs.isBlank() ? 0 : 1;
      } else if (!indexesOutOfRange(frame)) {
        differing.push_back(sources.name);
      }
    }
  }
  EXPECT_GE(alike, 55U);
  // Its hash magnifies the rounding of a fused multiply-add.
  EXPECT_THAT(differing, testing::IsSubsetOf({"tfjs-multinomial"}));
  std::cout << alike << " compute entry points are alike and not blank\n";
}

}  // namespace
}  // namespace matiz::test
