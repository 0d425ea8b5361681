#include "scene/parse.hpp"

#include <gmock/gmock.h>

#include "support/errors.hpp"

namespace matiz::scene {
namespace {

using test::errorFrom;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Parse, Numbers) {
  EXPECT_EQ(parseNumber("-.5"), -0.5);
  EXPECT_EQ(parseNumber(" +1e-3"), 0.001);
  EXPECT_EQ(parseUnsigned("0b0101"), 5);
  EXPECT_EQ(parseUnsigned("0xF"), 15);
  EXPECT_EQ(parseUnsigned("010"), 10);
  for (const char* text : {"", "1,5", "nan", "inf", "1e999", "2s"}) {
    EXPECT_THAT(errorFrom([&] { parseNumber(text); }), HasSubstr("is not a number")) << text;
  }
  for (const char* text : {"", "-1", "4294967296", "0x", "1.5"}) {
    EXPECT_THAT(errorFrom([&] { parseUnsigned(text); }), HasSubstr("whole number")) << text;
  }
}

TEST(Parse, Sizes) {
  EXPECT_EQ(parseSize("640X360"), (frame::Extent{640, 360}));
  for (const char* text : {"640", "0x1", "-1x1", "1x1x1", "16385x1", "4294967297x1", "x"}) {
    EXPECT_THAT(errorFrom([&] { parseSize(text); }), HasSubstr("is not a size")) << text;
  }
}

TEST(Parse, UniformSettings) {
  const UniformSetting setting = parseUniformSetting("lights[1].on=true, 0.5,-2");
  EXPECT_EQ(setting.name, "lights[1].on");
  EXPECT_THAT(setting.values, ElementsAre(1, 0.5, -2));
  EXPECT_THAT(errorFrom([] { parseUniformSetting("radius"); }), HasSubstr("NAME=V"));
}

TEST(Parse, TextureSettings) {
  const TextureSetting file = parseTextureSetting("t=a,b=c.png,clamp,nearest");
  EXPECT_EQ(file.file, "a,b=c.png");
  EXPECT_EQ(file.filtering, Filtering::Nearest);
  EXPECT_EQ(file.wrap, frame::Wrap::Clamp);

  const Pattern pattern = parseTextureSetting("t=smooth:4x2x3:r16float").pattern.value();
  EXPECT_EQ(pattern.kind, Pattern::Kind::Smooth);
  EXPECT_EQ(pattern.size, (frame::Extent{4, 2, 3}));
  EXPECT_EQ(pattern.format, ir::TextureFormat::R16Float);

  EXPECT_THAT(errorFrom([] { parseTextureSetting("t=noise:4x4:rgba16flaot"); }),
              HasSubstr("did you mean 'rgba16float'"));
  EXPECT_THAT(errorFrom([] { parseTextureSetting("t=noise:4x4:r8unorm,cubic"); }),
              HasSubstr("'cubic' is none of"));
}

}  // namespace
}  // namespace matiz::scene
