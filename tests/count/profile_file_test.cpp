#include "report/profile_file.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "base/file.hpp"
#include "base/quantities.hpp"
#include "support/errors.hpp"
#include "support/temp_folder.hpp"

namespace matiz::report {
namespace {

using testing::HasSubstr;

TEST(ProfileFile, ReadsVersionOneAndWritesItBack) {
  const std::string path = "tests/count/data/profile-1.json";
  const sim::DeviceProfile profile = findProfile(path);
  EXPECT_EQ(profile.waveLanes, 64);
  EXPECT_EQ(profile.computeRates.value().balance(), 40);
  EXPECT_EQ(toJson(profile), nlohmann::ordered_json::parse(readText(path).text));
}

TEST(ProfileFile, WhatItLeavesOutIsAsOnTheDesktop) {
  const test::TempFolder folder;
  const sim::DeviceProfile profile =
      findProfile(folder.write("slow.json", R"({"matiz_profile": 1, "bytes_per_second": 1e11})"));
  EXPECT_EQ(profile.name, "slow");
  EXPECT_EQ(profile.rates.balance(), 200);
  EXPECT_EQ(profile.waveLanes, findProfile("desktop").waveLanes);
}

TEST(ProfileFile, SaysWhatIsWrong) {
  const test::TempFolder folder;
  const auto error = [&](std::string_view text) {
    return test::errorFrom([&] { findProfile(folder.write("p.json", text)); });
  };
  EXPECT_THAT(error(R"({"matiz_profile": 2, "new": 1})"), HasSubstr("version 2"));
  EXPECT_THAT(error("[]"), HasSubstr("not a device profile"));
  EXPECT_THAT(error("{\n,"), HasSubstr("p.json: parse error at line 2"));
  EXPECT_THAT(error(R"({"matiz_profile": 1, "wave_lane": 8})"), HasSubstr("mean 'wave_lanes'"));
  EXPECT_THAT(error(R"({"matiz_profile": 1, "cache_line_bytes": 48})"), HasSubstr("power of two"));
  EXPECT_THAT(error(R"({"matiz_profile": 1, "compute": {"bytes_per_second": 0}})"),
              HasSubstr("'bytes_per_second' must be"));
  EXPECT_THAT(test::errorFrom([] { findProfile("tablet"); }),
              HasSubstr("not desktop, phone or a file"));
}

TEST(Quantities, NeverRoundToNothingOrEverything) {
  EXPECT_EQ(grouped(2073600), "2,073,600");
  EXPECT_EQ(grouped(999), "999");
  EXPECT_EQ(rounded(999'600), "1.00 M");
  EXPECT_EQ(byteSize(117'964'800), "118 MB");
  EXPECT_EQ(percent(1, 1e6), "<0.1%");
  EXPECT_EQ(percent(999, 1000), ">99%");
  EXPECT_EQ(percent(14, 1000), "1.4%");
}

}  // namespace
}  // namespace matiz::report
