// Real engines, replayed against the picture that Chromium drew of the same frame.

#include "capture/browser_fixture.hpp"
#include "frame/passes.hpp"
#include "frame/validate.hpp"
#include "scene/capture/capture.hpp"
#include "variant/experiment.hpp"

namespace matiz::cli {
namespace {

struct EnginePage {
  std::string name;
  std::string page;
  size_t fewestPasses = 0;
};

void expectValidExperiments(const frame::Frame& whole) {
  for (const size_t step : frame::passSteps(whole)) {
    frame::Frame pass = whole;
    pass.steps = {whole.steps[step]};
    for (const variant::ExperimentInfo& info : variant::allExperiments()) {
      const variant::Variant made = variant::makeVariant(pass, info.experiment);
      if (!std::holds_alternative<frame::Frame>(made)) continue;
      EXPECT_NO_THROW(frame::validate(std::get<frame::Frame>(made))) << info.key;
    }
  }
}

class Engine : public BrowserTest, public testing::WithParamInterface<EnginePage> {
 protected:
  nlohmann::json succeed(Arguments arguments) {
    arguments.insert(arguments.end(), {"frame.matiz", "--json"});
    const Result result = run(arguments);
    EXPECT_EQ(result.exitCode, 0) << result.err;
    return result.json();
  }
};

TEST_P(Engine, ReplaysToTheBrowsersPicture) {
  const Result result =
      capture(GetParam().page, {"--frame", "4", "--size", "240x150", "--timeout", "300", "--json"});
  ASSERT_EQ(result.exitCode, 0) << result.err;
  EXPECT_GE(result.json()["passes"].size(), GetParam().fewestPasses);
  EXPECT_GE(succeed({"render", "-o", "sim.png", "--backend", "sim"})["matches_browser"], 0.98);
  EXPECT_EQ(succeed({"count"})["passes"].size(), result.json()["passes"].size());
  expectValidExperiments(scene::capture::readCapture(folder.path("frame.matiz")).scene.frame);
  if (!hasWebGpu()) GTEST_SKIP() << "the rest needs WebGPU";
  EXPECT_GE(succeed({"render", "-o", "gpu.png", "--backend", "webgpu"})["matches_browser"], 0.98);
}

INSTANTIATE_TEST_SUITE_P(, Engine,
                         testing::Values(EnginePage{"threeBloom", "three.html?bloom&rounds=2", 15},
                                         EnginePage{"threeCrowd", "three.html?crowd", 10},
                                         EnginePage{"playCanvas", "playcanvas.html?bloom", 10}),
                         [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace matiz::cli
