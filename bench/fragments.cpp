// Prints a GPU's own count of fragments beside the simulator's.
//
//     bench_fragments [MODEL...]
//
// Seeded random triangles must agree exactly, and each model, drawn without depth, to 0.1%. The
// counter must leave helper lanes out, as NVIDIA's does; a software driver's is no reference.

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <random>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "device/device.hpp"
#include "scene/load.hpp"
#include "sim/simulate.hpp"
#include "wgsl/reader.hpp"

namespace matiz {
namespace {

constexpr frame::Extent kSize{1280, 720};
constexpr uint32_t kTriangles = 3000;
constexpr double kModelTolerance = 0.001;

constexpr const char* kShader = R"(
@vertex fn v(@location(0) position: vec2f) -> @builtin(position) vec4f {
  return vec4f(position, 0.5, 1);
}
@fragment fn f(@builtin(position) position: vec4f) -> @location(0) vec4f { return fract(position); }
)";

/// Corners lie up to `reach` pixels from a centre on the screen.
std::vector<float> randomCorners(float reach) {
  std::mt19937 random(static_cast<uint32_t>(reach));
  const auto signedUnit = [&] { return (static_cast<float>(random() >> 8) * 0x1p-23F) - 1; };
  std::vector<float> corners;
  for (uint32_t triangle = 0; triangle < kTriangles; ++triangle) {
    const std::array centre{signedUnit(), signedUnit()};
    for (int corner = 0; corner < 3; ++corner) {
      corners.push_back(centre[0] + (signedUnit() * reach * 2 / kSize.width));
      corners.push_back(centre[1] + (signedUnit() * reach * 2 / kSize.height));
    }
  }
  return corners;
}

frame::Frame randomTriangles(float reach, uint32_t samples) {
  const SourceFile source{"triangles.wgsl", kShader};
  const auto module = std::make_shared<const ir::Module>(wgsl::read({&source, 1}));
  const std::vector<float> corners = randomCorners(reach);
  const auto bytes = std::as_bytes(std::span(corners));

  frame::Frame frame;
  const frame::Draw draw{
      .pipeline =
          frame.renderPipelines.add({.vertex = {module, 0},
                                     .fragment = frame::Shader{module, 1},
                                     .vertexLayouts = {{8, false, {{0, {.components = 2}}}}}}),
      .vertexBuffers = {{frame.buffers.add(
          {"corners", bytes.size(), frame::share({bytes.begin(), bytes.end()})})}},
      .count = 3 * kTriangles};
  const frame::TextureId target = frame.textures.add({.size = kSize, .samples = samples});
  frame.steps.emplace_back(frame::RenderPass{.colors = {{.view = {target}}}, .draws = {draw}});
  return frame;
}

/// Prints one row, and says whether the two agree.
bool compare(device::Device& gpu, const std::string& name, uint32_t samples,
             const frame::Frame& frame, double tolerance) {
  const std::optional<uint64_t> theirs = gpu.load(frame)->countFragments();
  if (!theirs) throw std::runtime_error(gpu.info().name + " has no pipeline statistics");
  uint64_t ours = 0;
  for (const sim::PassCounts& pass : sim::simulate(frame, {.counts = false}).counts.passes) {
    ours += pass.work.fragments;
  }
  const double error = (static_cast<double>(ours) - static_cast<double>(*theirs)) /
                       std::max(static_cast<double>(*theirs), 1.0);
  const bool agrees = std::abs(error) <= tolerance;
  fmt::print("{:<40}{}x{:12}{:12}{:+11.5f}%{}\n", name, samples, *theirs, ours, 100 * error,
             agrees ? "" : "  differs");
  return agrees;
}

bool run(std::span<char*> models) {
  const auto gpu = device::openDevice({device::Backend::WebGpu});
  fmt::print("{}, {}x{}\n{:42}{:>12}{:>12}\n", gpu->info().name, kSize.width, kSize.height, "",
             "device", "simulator");
  bool agree = true;
  for (const uint32_t samples : {1, 4}) {
    for (const float reach : {1.0F, 3.0F, 8.0F, 20.0F, 64.0F, 128.0F, 256.0F}) {
      agree &= compare(*gpu, fmt::format("{} triangles within {} px", kTriangles, reach), samples,
                       randomTriangles(reach, samples), 0);
    }
    for (const std::string path : models) {
      const scene::Options options{.size = kSize, .depthTest = false, .samples = samples};
      agree &= compare(*gpu, path.substr(path.rfind('/') + 1), samples,
                       scene::loadScene({&path, 1}, options).frame, kModelTolerance);
    }
  }
  return agree;
}

}  // namespace
}  // namespace matiz

int main(int argc, char** argv) {
  try {
    return matiz::run({argv + 1, argv + argc}) ? 0 : 1;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
  }
}
