#include "base/half.hpp"

#include <cmath>

#include <gtest/gtest.h>

namespace matiz {
namespace {

TEST(Half, Landmarks) {
  EXPECT_EQ(fromHalf(0x0001), 0x1p-24);
  EXPECT_EQ(fromHalf(0x0400), 0x1p-14);
  EXPECT_EQ(fromHalf(0xC100), -2.5);
  EXPECT_EQ(fromHalf(0x7BFF), 65504);
  EXPECT_EQ(fromHalf(0xFC00), -INFINITY);
  EXPECT_EQ(toHalf(-0.0), 0x8000);
  EXPECT_EQ(toHalf(65519.9), 0x7BFF);
  EXPECT_EQ(toHalf(65520), 0x7C00);
  EXPECT_TRUE(std::isnan(fromHalf(toHalf(NAN))));
}

TEST(Half, RoundsToTheNearestAndTiesToEven) {
  for (uint16_t low = 0; low < 0x7BFF; ++low) {
    const uint16_t high = low + 1;
    const double middle = (fromHalf(low) + fromHalf(high)) / 2;
    ASSERT_EQ(toHalf(fromHalf(low)), low);
    ASSERT_EQ(toHalf(std::nextafter(middle, 0.0)), low);
    ASSERT_EQ(toHalf(middle), low % 2 == 0 ? low : high);
    ASSERT_EQ(toHalf(std::nextafter(middle, 1e6)), high);
  }
}

}  // namespace
}  // namespace matiz
