// The proof and the race, with rewrites made up for the purpose and a clock that counts operations.

#include <map>

#include "optimize/rewriting.hpp"
#include "sim/simulate.hpp"
#include "study/mediump.hpp"
#include "study/optimize.hpp"

namespace matiz::test {
namespace {

using testing::HasSubstr;

class CountingDevice : public device::Device {
 public:
  const device::DeviceInfo& info() const override { return simulator_->info(); }

  std::vector<std::unique_ptr<device::LoadedFrame>> loadAll(
      std::span<const frame::Frame> frames) override {
    auto loaded = simulator_->loadAll(frames);
    for (size_t i = 0; i < frames.size(); ++i) {
      operations_[loaded[i].get()] = sim::simulate(frames[i]).counts.passes[0].work.operations;
    }
    return loaded;
  }

  device::TimedRun time(std::span<device::LoadedFrame* const> frames) override {
    device::TimedRun run;
    for (device::LoadedFrame* frame : frames) {
      const uint64_t ns = (100 * operations_.at(frame)) + (++runs_ % 3);
      run.frames.push_back({{1000, 1000 + ns}});
      run.wallMs += static_cast<double>(ns) / 1e6;
    }
    return run;
  }

 private:
  std::unique_ptr<device::Device> simulator_ = device::openDevice({device::Backend::Sim});
  std::map<device::LoadedFrame*, uint64_t> operations_;
  uint64_t runs_ = 0;
};

const std::string kShader = R"(#version 300 es
precision highp float;
uniform float gain;
out vec4 color;
void main() {
  float x = gl_FragCoord.x / 32.0;
  color = vec4(pow(x, gain) + 0.0 * exp(sin(cos(x))));
}
)";

/// Set by each test, since a rewrite is a plain function.
std::pair<std::string, std::string> replacement;

std::vector<Proposal> proposeReplacement(const Draft& draft, const Settings& /*settings*/) {
  const size_t at = textOf(draft).find(replacement.first);
  return {{.changes = {
               {.edits = {{"test.frag", at, at + replacement.first.size(), replacement.second}}}}}};
}

study::Optimization tryReplacing(std::string from, std::string to, bool isLossy = false,
                                 const Settings& settings = {}) {
  replacement = {std::move(from), std::move(to)};
  CountingDevice device;
  const variant::rewrite::Rewrite rewrite{"test", isLossy, proposeReplacement};
  return study::optimize(device,
                         sceneOfFiles({{"test.frag", kShader}}, {.uniforms = {{"gain", {1}}}}), {},
                         settings, {}, {&rewrite, 1});
}

const std::string kIdle = " + 0.0 * exp(sin(cos(x)))";

TEST(Optimizer, KeepsAGainAndGivesItsDiff) {
  const study::Optimization result = tryReplacing(kIdle, "");
  EXPECT_TRUE(result.rewrites.at(0).isAccepted);
  EXPECT_GT(result.speedup.low, 1.5);
  EXPECT_THAT(result.files.at(0).diff, HasSubstr("\n+  color = vec4(pow(x, gain));\n"));
}

TEST(Optimizer, FindsNoGainInAShaderAgainstItself) {
  const study::Optimization result = tryReplacing("float x", "float  x");
  EXPECT_THAT(result.rewrites.at(0).reason, HasSubstr("no gain"));
  EXPECT_EQ(result.speedup.value, 1);
  EXPECT_EQ(result.files.at(0).after, kShader);
}

TEST(Optimizer, DropsWhatHoldsOnlyForTheGivenValuesUnlessTheyAreFixed) {
  EXPECT_THAT(tryReplacing("pow(x, gain)", "x").rewrites.at(0).reason,
              HasSubstr("of the image changes with"));
  EXPECT_TRUE(tryReplacing("pow(x, gain)", "x", false, {.fixedUniforms = {"gain"}})
                  .rewrites.at(0)
                  .isAccepted);
}

TEST(Optimizer, DropsANewHazardThatTheImageHides) {
  EXPECT_THAT(tryReplacing(kIdle, " + float(sqrt(-x) > 9.0)").rewrites.at(0).reason,
              HasSubstr("hazard"));
}

TEST(Optimizer, AllowsASmallErrorOnlyWhereAskedAndStatesIt) {
  EXPECT_FALSE(tryReplacing(kIdle, " - 0.02 * step(0.75, x)").rewrites.at(0).isAccepted);
  EXPECT_TRUE(tryReplacing(kIdle, " - 0.02 * step(0.75, x)", true).rewrites.empty());
  const study::Optimization small =
      tryReplacing(kIdle, " - 0.02 * step(0.75, x)", true, {.allowsLossy = true});
  EXPECT_TRUE(small.rewrites.at(0).isAccepted);
  EXPECT_NEAR(small.error.mean, 0.005, 0.001);
  EXPECT_FALSE(
      tryReplacing(kIdle, " - 0.1", true, {.allowsLossy = true}).rewrites.at(0).isAccepted);
}

TEST(Optimizer, KnowsThatTheSimulatorIgnoresMediump) {
  CountingDevice device;
  EXPECT_FALSE(study::lowersMediump(device));
}

}  // namespace
}  // namespace matiz::test
