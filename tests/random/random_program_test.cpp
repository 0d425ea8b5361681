// MATIZ_SEEDS=FIRST-LAST tries other seeds than the usual ones.

#include "support/graphs/random_program.hpp"

#include <cstdlib>
#include <numeric>
#include <set>

#include <gtest/gtest.h>

#include "api/program_scene.hpp"
#include "sim/simulate.hpp"
#include "support/frames/shared_device.hpp"
#include "support/glslang.hpp"
#include "support/tint.hpp"

namespace matiz::test {
namespace {

constexpr frame::Extent kSize{32, 32};

std::vector<uint32_t> seeds() {
  const char* chosen = std::getenv("MATIZ_SEEDS");
  const std::string range = chosen != nullptr ? chosen : "1-24";
  const auto first = static_cast<uint32_t>(std::stoul(range));
  std::vector<uint32_t> all(std::stoul(range.substr(range.find('-') + 1)) - first + 1);
  std::iota(all.begin(), all.end(), first);
  return all;
}

size_t colorsOf(const frame::Image& image) {
  std::set<frame::Texel> colors;
  for (uint32_t y = 0; y < kSize.height; ++y) {
    for (uint32_t x = 0; x < kSize.width; ++x) colors.insert(image.at(x, y));
  }
  return colors.size();
}

TEST(RandomPrograms, DependOnTheSeedAlone) {
  EXPECT_EQ(tsl::build(randomProgram(7)).wgsl, tsl::build(randomProgram(7)).wgsl);
  EXPECT_NE(tsl::build(randomProgram(7)).wgsl, tsl::build(randomProgram(8)).wgsl);
}

TEST(RandomPrograms, PassTint) {
  if (!hasTint()) GTEST_SKIP() << "run npm ci";
  const std::vector<uint32_t> all = seeds();
  std::vector<std::string> modules(all.size());
  for (size_t i = 0; i < all.size(); ++i) {
    EXPECT_NO_THROW(modules[i] = tsl::build(randomProgram(all[i])).wgsl) << "seed " << all[i];
  }
  const std::vector<std::string> errors = tintErrors(modules);
  for (size_t i = 0; i < all.size(); ++i) EXPECT_EQ(errors[i], "") << "seed " << all[i];
}

TEST(RandomPrograms, PassGlslang) {
  if (!hasGlslang()) GTEST_SKIP() << "install glslang-tools";
  const std::vector<uint32_t> all = seeds();
  std::vector<GlslStage> stages;
  for (const uint32_t seed : all) {
    tsl::Shader shader;
    EXPECT_NO_THROW(shader = tsl::build(randomProgram(seed), {.language = tsl::Language::Glsl}))
        << "seed " << seed;
    stages.push_back({Stage::Vertex, shader.vertex});
    stages.push_back({Stage::Fragment, shader.fragment});
  }
  const std::vector<std::string> errors = glslangErrors(stages);
  for (size_t i = 0; i < stages.size(); ++i) EXPECT_EQ(errors[i], "") << "seed " << all[i / 2];
}

TEST(RandomPrograms, AgreeBetweenBackEnds) {
  device::Device* webgpu = sharedDevice(device::Backend::WebGpu);
  device::Device* gles = sharedDevice(device::Backend::Gles);
  if (webgpu == nullptr || gles == nullptr) GTEST_SKIP() << "this needs both back ends";
  const auto compare = [&](uint32_t seed) {
    const frame::Frame frame = api::sceneOf(randomProgram(seed), {.size = kSize}).frame;
    const frame::Image image = renderOn(*webgpu, frame);
    EXPECT_GE(matchingShare(image, renderOn(*gles, frame)), 0.99);
    EXPECT_GT(colorsOf(image), 8U);
  };
  for (const uint32_t seed : seeds()) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    EXPECT_NO_THROW(compare(seed));
  }
}

TEST(RandomPrograms, AgreeWithTheSimulator) {
  device::Device* gles = sharedDevice(device::Backend::Gles);
  if (gles == nullptr) GTEST_SKIP() << "this needs GLES";
  for (const uint32_t seed : seeds()) {
    const frame::Frame frame = api::sceneOf(randomProgram(seed), {.size = kSize}).frame;
    const frame::Image ours = sim::simulate(frame).memory.read(frame.output, 0);
    EXPECT_GE(matchingShare(ours, renderOn(*gles, frame)), 0.99) << "seed " << seed;
  }
}

}  // namespace
}  // namespace matiz::test
