#include "base/words.hpp"

#include <array>

#include <gtest/gtest.h>

#include "base/suggest.hpp"

namespace matiz {
namespace {

TEST(Words, SpellingsOfOneNameAgree) {
  for (const char* name :
       {"texelSize", "u_texel_size", "uTexelSize2", "TEXEL_SIZE", "_TexelSize"}) {
    EXPECT_TRUE(Words(name).isAny("time texelsize")) << name;
    EXPECT_TRUE(Words(name).hasAny("texel")) << name;
    EXPECT_FALSE(Words(name).hasAny("tex")) << name;
  }
  EXPECT_TRUE(Words("v_objectUV").hasAny("uv"));
  EXPECT_TRUE(Words("MVPMatrix").hasAny("mvp"));
  EXPECT_TRUE(Words("v").isAny("v"));
}

TEST(Suggest, NamesOnlyWhatIsNear) {
  constexpr std::array<std::string_view, 3> kKnown{"radius", "uRadiusScale", "tint"};
  EXPECT_EQ(didYouMean("raduis", kKnown), "; did you mean 'radius'?");
  EXPECT_EQ(didYouMean("TINT", kKnown), "; did you mean 'tint'?");
  EXPECT_EQ(didYouMean("exposure", kKnown), "");
}

}  // namespace
}  // namespace matiz
