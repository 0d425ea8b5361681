// The corpus's compute shaders leave the same memory in the simulator as on a WebGPU driver.

#include <bit>
#include <cmath>
#include <cstdlib>
#include <cstring>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "frame/usage.hpp"
#include "scene/load.hpp"
#include "sim/simulate.hpp"
#include "support/errors.hpp"
#include "support/frames/shared_device.hpp"

namespace matiz::test {
namespace {

constexpr double kSameBuffer = 0.99;

/// Its hash magnifies the rounding of a multiply-add, which one driver fuses and another does not.
constexpr std::string_view kChaotic = "tfjs-multinomial:_start";

/// The share of words that are equal, or as floats within a relative 2/255. Words that neither run
/// changed are left out.
double matchingWords(const frame::Bytes& before, const frame::Bytes& a, const frame::Bytes& b) {
  const auto word = [](const frame::Bytes& bytes, size_t at) {
    uint32_t value = 0;
    if (at < bytes.size()) std::memcpy(&value, &bytes[at], sizeof(value));
    return value;
  };
  double changed = 0;
  double wrong = 0;
  for (size_t at = 0; at + 4 <= a.size(); at += 4) {
    if (word(a, at) != word(before, at)) ++changed;
    if (word(a, at) == word(b, at)) continue;
    const auto x = std::bit_cast<float>(word(a, at));
    const auto y = std::bit_cast<float>(word(b, at));
    const bool areFloats = std::isnormal(x) || std::isnormal(y) || x == y;
    const bool isClose = areFloats && std::abs(x - y) <= std::max(std::abs(x), 1.0F) * 2 / 255;
    if (!isClose && !(std::isnan(x) && std::isnan(y))) ++wrong;
  }
  return 1 - (wrong / std::max(changed, 1.0));
}

class ComputeCorpus : public testing::Test {
 protected:
  void compare(const frame::Frame& frame, const std::string& name) {
    std::optional<sim::Simulation> ours;
    // Software drivers cut long loops short, so only those that end soon can be compared.
    const std::string error =
        errorFrom([&] { ours = sim::simulate(frame, {.stepLimit = 1'000'000}); });
    if (!error.empty()) {
      EXPECT_THAT(error, testing::HasSubstr("had not ended"));
      fmt::print("{} loops for too long\n", name);
      return;
    }
    const std::unique_ptr<device::LoadedFrame> theirs = device->load(frame);
    theirs->run();
    const frame::ResourceSet written = writtenResources(frame);
    double worst = 1;
    for (const frame::BufferId id : written.buffers) {
      const frame::SharedBytes& before = frame.buffers[id].contents;
      worst = std::min(worst, matchingWords(before ? *before : frame::Bytes(), theirs->read(id),
                                            ours->memory.read(id)));
    }
    for (const frame::TextureId id : written.textures) {
      worst = std::min(worst, matchingShare(theirs->read(id, 0), ours->memory.read(id, 0)));
    }
    if (worst >= kSameBuffer) {
      ++agreeing;
    } else if (name != kChaotic) {
      EXPECT_TRUE(races(frame)) << name << ": " << worst;
      fmt::print("{} races under its guessed inputs\n", name);
    }
  }

  /// Whether it matters how many workgroups run side by side.
  static bool races(const frame::Frame& frame) {
    const sim::Simulation few = sim::simulate(frame, {.threads = 1, .batchLanes = 64});
    const sim::Simulation many = sim::simulate(frame, {.threads = 1, .batchLanes = 1024});
    return std::ranges::any_of(writtenResources(frame).buffers, [&](frame::BufferId id) {
      return few.memory.read(id) != many.memory.read(id);
    });
  }

  device::Device* device = sharedDevice(device::Backend::WebGpu);
  size_t agreeing = 0;
};

TEST_F(ComputeCorpus, LeavesTheSameMemoryAsWebGpu) {
  const char* corpus = std::getenv("MATIZ_CORPUS");
  if (corpus == nullptr || device == nullptr) GTEST_SKIP() << "no MATIZ_CORPUS, or no WebGPU";
  for (const auto& paths : scene::listShaders(std::string(corpus) + "/wgsl")) {
    const scene::Sources sources = scene::readSources(paths);
    for (const ir::EntryPoint& entry : sources.module.entryPoints) {
      if (entry.stage != Stage::Compute) continue;
      const std::string name = sources.name + ":" + entry.name;
      SCOPED_TRACE(name);
      const scene::Options options{.source = {.entryPoints = {entry.name}}, .size = {{64, 64}}};
      compare(scene::makeScene(sources, options).frame, name);
    }
  }
  fmt::print("{} entry points agree\n", agreeing);
  EXPECT_GT(agreeing, 60U);
}

}  // namespace
}  // namespace matiz::test
