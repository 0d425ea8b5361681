#include "study/pace.hpp"

#include <gtest/gtest.h>

namespace matiz::study {
namespace {

scene::Pace steadyPace(const scene::FrameCost& each) {
  return {std::vector(60, each)};
}

PaceCause causeOf(const scene::Pace& pace, double gpuMs) {
  return judgePace(pace, gpuMs).value().cause;
}

TEST(Pace, BlamesWhatFillsTheFrame) {
  EXPECT_EQ(causeOf(steadyPace({16.7, 15}), 1), PaceCause::None);
  EXPECT_EQ(causeOf(steadyPace({33, 3}), 25), PaceCause::Gpu);
  EXPECT_EQ(causeOf(steadyPace({33, 25}), 2), PaceCause::Script);
  EXPECT_EQ(causeOf(steadyPace({33, 31}), 40), PaceCause::Script);
  EXPECT_EQ(causeOf(steadyPace({.intervalMs = 33, .uploadBytes = 64e6}), 2), PaceCause::Uploads);
  scene::Pace unexplained = steadyPace({33, 3});
  EXPECT_EQ(causeOf(unexplained, 2), PaceCause::Unknown);
  unexplained.isSoftware = true;
  EXPECT_EQ(causeOf(unexplained, 2), PaceCause::SoftwareBrowser);
}

TEST(Pace, TiesHitchesToThePipelinesBeforeThem) {
  scene::Pace pace = steadyPace({16.7, 2});
  for (const size_t frame : {10, 30, 50}) {
    EXPECT_EQ(causeOf(pace, 2), PaceCause::None);
    pace.frames[frame].pipelines = 2;
    pace.frames[frame + 1].intervalMs = 120;
  }
  const PaceVerdict verdict = judgePace(pace, 2).value();
  EXPECT_EQ(verdict.cause, PaceCause::Pipelines);
  EXPECT_EQ(verdict.slowFrames, 3);
  EXPECT_EQ(verdict.typical.intervalMs, 120);
  EXPECT_EQ(verdict.typical.pipelines, 6);
}

TEST(Pace, SaysNothingOfOneFrame) {
  EXPECT_FALSE(judgePace({{{100, 90}}}, 1));
}

}  // namespace
}  // namespace matiz::study
