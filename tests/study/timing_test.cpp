#include <numeric>

#include <gmock/gmock.h>

#include "study/fake_device.hpp"
#include "study/profile.hpp"
#include "support/errors.hpp"

namespace matiz::study {
namespace {

using Stamps = std::vector<device::Timestamps>;

frame::Frame passes(size_t count) {
  return {.steps = std::vector<frame::Step>(count, frame::RenderPass{})};
}

Estimate medianOfOneTo(size_t count) {
  std::vector<double> samples(count);
  std::iota(samples.rbegin(), samples.rend(), 1);
  return median(samples);
}

TEST(Median, HasTheIntervalOfTheSignTest) {
  EXPECT_THAT(medianOfOneTo(6), testing::FieldsAre(3.5, 1, 6));
  EXPECT_THAT(medianOfOneTo(21), testing::FieldsAre(11, 6, 16));
  EXPECT_THAT(medianOfOneTo(100), testing::FieldsAre(50.5, 40, 61));
}

TEST(Timing, DropsAndCountsPairsThatRunBackwardsOrAreZero) {
  FakeDevice device;
  device.timestamps = [&](uint64_t ns) -> Stamps {
    if (device.runs % 5 == 1) return {{1000, 900}};
    if (device.runs % 5 == 3) return {{0, 0}};
    return {{1000, 1000 + ns + (device.runs % 2)}};
  };
  const Profile result = profile(device, passes(1));
  EXPECT_NEAR(result.passes[0].ms.low, 5, 1e-3);
  EXPECT_NEAR(result.passes[0].ms.high, 5, 1e-3);
  EXPECT_GE(result.timing.dropped, 8);
  EXPECT_FALSE(result.timing.usedWallClock);
}

TEST(Timing, UsesTheHostsClockWhereTimestampsAreWrong) {
  for (const Stamps& wrong : {Stamps{{0, 0}}, Stamps{{1000, 21'000}}, Stamps{{1, 90'000'000}}}) {
    FakeDevice device;
    device.timestamps = [&](uint64_t) { return wrong; };
    const Profile result = profile(device, passes(1));
    EXPECT_TRUE(result.timing.usedWallClock);
    EXPECT_DOUBLE_EQ(result.passes[0].ms.value, 5);
  }
}

TEST(Timing, GivesUpOnTimestampsThatStopWorking) {
  FakeDevice device;
  device.timestamps = [&](uint64_t ns) {
    return device.runs < 9 ? Stamps{{1, ns}} : Stamps{{0, 0}};
  };
  EXPECT_THAT(test::errorFrom([&] { profile(device, passes(1)); }),
              testing::HasSubstr("timestamps are unusable"));
}

TEST(Timing, TakesTheSpanOfPassesThatOverlap) {
  FakeDevice device;
  device.timestamps = [](uint64_t) { return Stamps{{1, 4'000'001}, {1'000'001, 5'000'001}}; };
  const Profile result = profile(device, passes(2));
  EXPECT_DOUBLE_EQ(result.passes[1].ms.value, 4);
  EXPECT_DOUBLE_EQ(result.frameMs.value, 5);
  EXPECT_TRUE(result.passesOverlap);
}

TEST(Timing, ClaimsNoMoreThanACoarseClockCanTell) {
  FakeDevice device;
  device.trueMs = [](const frame::Frame&) { return 0.15; };
  device.timestamps = [&](uint64_t) {
    return Stamps{{1, 1 + (65'536 * (device.runs % 9 == 0 ? 3U : 2U))}};
  };
  const Estimate ms = profile(device, passes(1)).frameMs;
  EXPECT_LT(ms.low, 0.15);
  EXPECT_GT(ms.high, 0.15);
}

TEST(Timing, FindsNoDifferenceBetweenEqualFramesOnADriftingClock) {
  FakeDevice device;
  device.trueMs = [&](const frame::Frame&) {
    return 2 + (0.02 * static_cast<double>(device.runs));
  };
  const auto first = device.load(passes(1));
  const auto second = device.load(passes(1));
  const Options options;
  Stopwatch stopwatch(device, options);
  for (int batch = 0; batch < 4; ++batch) stopwatch.sample(std::array{first.get(), second.get()});
  const Estimate ratio = stopwatch.ratio(second.get(), first.get());
  EXPECT_LT(ratio.low, 1);
  EXPECT_GT(ratio.high, 1);
  EXPECT_NEAR(ratio.value, 1, 0.01);
}

}  // namespace
}  // namespace matiz::study
