#include "study/materials.hpp"

#include <gtest/gtest.h>

#include "study/diagnose.hpp"
#include "study/fake_device.hpp"
#include "support/frames/sketch.hpp"

namespace matiz::study {
namespace {

/// A machine on which a pass takes 1 ms, and each instance that it draws as long.
class Weighing : public testing::Test {
 protected:
  Weighing() {
    device.trueMs = [](const frame::Frame& frame) {
      double ms = 0;
      for (const frame::Step& step : frame.steps) {
        ms += 1;
        for (const frame::Draw& draw : std::get<frame::RenderPass>(step).draws)
          ms += draw.instanceCount;
      }
      return ms;
    };
  }

  void addMaterial(const std::string& name, uint32_t ms) {
    sketch.fill("1").instanceCount = ms;
    sketch.pipeline().name = name;
  }

  FakeDevice device;
  test::Sketch sketch{{8, 8}};
};

TEST_F(Weighing, PutsTheDearestMaterialFirst) {
  addMaterial("light", 1);
  addMaterial("heavy", 4);
  sketch.pass().draws.push_back(sketch.draw());
  const std::vector<MaterialShare> materials = weighMaterials(device, sketch.frame);
  ASSERT_EQ(materials.size(), 2);
  EXPECT_EQ(materials[0].name, "heavy");
  EXPECT_EQ(materials[0].calls, 2);
  EXPECT_NEAR(materials[0].share.value, 0.8, 1e-3);
  EXPECT_NEAR(materials[1].share.value, 0.1, 1e-3);
}

TEST_F(Weighing, FindsOneAmongMany) {
  for (int i = 0; i < 50; ++i) addMaterial(std::to_string(i), i == 37 ? 50 : 1);
  const std::vector<MaterialShare> materials = weighMaterials(device, sketch.frame);
  ASSERT_EQ(materials.size(), 10);
  EXPECT_EQ(materials[0].name, "37");
  EXPECT_NEAR(materials[0].share.value, 0.5, 1e-3);
}

TEST_F(Weighing, SparesTheSmallPassesOfALongFrame) {
  device.description.hasTimestamps = false;
  for (const uint32_t ms : {1, 1, 500, 1, 40, 30, 20, 1}) {
    if (!sketch.pass().draws.empty()) sketch.addPass(sketch.frame.output);
    addMaterial("", ms);
  }
  const auto studied = [&](const Options& options) {
    return std::ranges::count(diagnose(device, {sketch.frame}, options).passes, false,
                              &PassDiagnosis::isMinor);
  };
  EXPECT_EQ(studied({}), 4);
  EXPECT_EQ(studied({.diagnosesEveryPass = true}), 8);
}

}  // namespace
}  // namespace matiz::study
