#include "study/calibrate.hpp"

#include <cstring>
#include <random>

#include <fmt/core.h>

#include "study/profile.hpp"
#include "wgsl/cover.hpp"
#include "wgsl/reader.hpp"

namespace matiz::study {
namespace {

using frame::Frame;

constexpr uint32_t kRounds = 64;
constexpr uint32_t kStepsARound = 8;
/// Four vec4 chains, so that latency does not limit it. A driver cannot shorten `x * x + c`.
constexpr std::string_view kStep = "a = a * a + k; b = b * b + k; c = c * c + k; d = d * d + k;";
constexpr double kFlopsAnInvocation = kRounds * kStepsARound * 16 * 2;

constexpr uint32_t kInputs = 4;
constexpr uint32_t kVec4Bytes = 16;
constexpr uint32_t kWorkgroupSize = 256;

/// Enough to fill a GPU, and to overflow its caches several times.
struct Workload {
  frame::Extent arithmetic;
  frame::Extent texture;
  uint32_t bufferElements;
};
constexpr Workload kHardwareWorkload{{2048, 1024}, {2048, 2048}, 1U << 23};
constexpr Workload kSoftwareWorkload{{256, 128}, {1024, 1024}, 1U << 20};

std::shared_ptr<const ir::Module> readWgsl(std::string text) {
  const SourceFile file{"calibration", std::move(text)};
  return std::make_shared<const ir::Module>(wgsl::read({&file, 1}));
}

std::string arithmeticFunction() {
  std::string steps;
  for (uint32_t i = 0; i < kStepsARound; ++i) steps += kStep;
  return fmt::format(R"(
    fn work(seed: f32) -> vec4f {{
      let k = -0.5 - seed * 1e-8;
      var a = vec4f(0.1, 0.2, 0.3, 0.4) * k; var b = a * 0.9; var c = a * 0.8; var d = a * 0.7;
      for (var i = 0; i < {}; i++) {{ {} }}
      return a + b + c + d;
    }})",
                     kRounds, steps);
}

/// Each invocation writes one vec4 of the last buffer.
Frame computeFrame(const std::string& declarations, std::string_view value, uint32_t inputs,
                   uint32_t invocations) {
  Frame frame;
  const auto module = readWgsl(fmt::format(R"({}
    @group(0) @binding({}) var<storage, read_write> result: array<vec4f>;
    @compute @workgroup_size({}) fn main(@builtin(global_invocation_id) id: vec3u) {{
      result[id.x] = {};
    }})",
                                           declarations, inputs, kWorkgroupSize, value));
  frame::Dispatch dispatch{.pipeline = frame.computePipelines.add({"calibration", {module}}),
                           .workgroups = {invocations / kWorkgroupSize, 1, 1}};
  for (uint32_t binding = 0; binding <= inputs; ++binding) {
    const frame::BufferId buffer = frame.buffers.add({"data", uint64_t{invocations} * kVec4Bytes});
    dispatch.bindings.push_back({{0, binding}, frame::BufferRange{buffer}});
  }
  frame.steps.emplace_back(frame::ComputePass{"calibration", {std::move(dispatch)}});
  return frame;
}

/// Texels that no GPU can compress.
frame::SharedBytes noise(frame::Extent size, uint32_t seed) {
  frame::Bytes bytes(size.texels() * kVec4Bytes);
  std::minstd_rand random(seed + 1);
  for (size_t at = 0; at < bytes.size(); at += sizeof(float)) {
    const float value = static_cast<float>(random()) * 0x1p-31F;
    std::memcpy(&bytes[at], &value, sizeof value);
  }
  return frame::share(std::move(bytes));
}

Frame fragmentFrame(const std::string& declarations, std::string_view value, uint32_t inputs,
                    frame::Extent size) {
  Frame frame;
  const auto module = readWgsl(wgsl::withCover(fmt::format(R"({}
    @fragment fn main(@builtin(position) p: vec4f) -> @location(0) vec4f {{ return {}; }})",
                                                           declarations, value)));
  frame::Draw draw{
      .pipeline = frame.renderPipelines.add({"calibration", {module, 0}, {{module, 1}}}),
      .count = 3};
  for (uint32_t binding = 0; binding < inputs; ++binding) {
    const frame::TextureId texture = frame.textures.add({.name = "data",
                                                         .format = ir::TextureFormat::RGBA32Float,
                                                         .size = size,
                                                         .contents = {noise(size, binding)}});
    draw.bindings.push_back({{0, binding}, frame::TextureView{texture}});
  }
  frame.output = frame.textures.add({.name = "target", .size = size});
  frame.steps.emplace_back(
      frame::RenderPass{"calibration", {{.view = {frame.output}}}, {}, {std::move(draw)}});
  return frame;
}

/// `pattern` once for each input, with its number in place of `{0}`.
std::string forEachInput(std::string_view pattern) {
  std::string text;
  for (uint32_t i = 0; i < kInputs; ++i) text += fmt::format(fmt::runtime(pattern), i);
  return text;
}

}  // namespace

Calibration calibrate(device::Device& device, const Options& options) {
  const Workload& work = device.info().software ? kSoftwareWorkload : kHardwareWorkload;
  const auto perSecond = [&](double amount, const Frame& frame) {
    return amount / (profile(device, frame, options).frameMs.value / 1000);
  };
  const auto invocations = static_cast<uint32_t>(work.arithmetic.texels());
  const double flops = kFlopsAnInvocation * invocations;

  Calibration result;
  result.fragment = {
      perSecond(flops, fragmentFrame(arithmeticFunction(), "work(p.x + p.y)", 0, work.arithmetic)),
      perSecond(static_cast<double>(work.texture.texels() * ((kInputs * kVec4Bytes) + 4)),
                fragmentFrame(forEachInput("@group(0) @binding({0}) var t{0}: texture_2d<f32>;"),
                              forEachInput("textureLoad(t{0}, vec2i(p.xy), 0) + ") + "0", kInputs,
                              work.texture))};
  if (device.info().backend != device::Backend::WebGpu) return result;
  result.compute = {
      perSecond(flops, computeFrame(arithmeticFunction(), "work(f32(id.x))", 0, invocations)),
      perSecond(
          static_cast<double>(work.bufferElements) * (kInputs + 1) * kVec4Bytes,
          computeFrame(forEachInput("@group(0) @binding({0}) var<storage> b{0}: array<vec4f>;"),
                       forEachInput("b{0}[id.x] + ") + "0", kInputs, work.bufferElements))};
  return result;
}

}  // namespace matiz::study
