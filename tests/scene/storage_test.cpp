#include <cstring>

#include "scene/scene_test.hpp"

namespace matiz::scene {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::Ge;
using testing::HasSubstr;
using testing::Le;

class Storage : public SceneTest {
 protected:
  static constexpr const char* kSource = R"(#version 450
    struct Item { float weight; uint index; };
    layout(binding = 1) readonly buffer Items { vec2 head; Item items[]; };
    uniform Sizes { int itemCount; int stepCount; } sizes;
    out vec4 o;
    void main() { for (int i = 0; i < sizes.stepCount; ++i) o += items[i % sizes.itemCount].weight; })";

  void buffer(std::string_view text) { options.buffers = {parseBufferSetting(text)}; }

  /// Every `step`th word of a buffer, from `first` on.
  template <class Word>
  static std::vector<Word> wordsOf(const frame::Frame& frame, std::string_view name,
                                   size_t first = 0, size_t step = 1) {
    std::vector<Word> words;
    for (const frame::Buffer& buffer : frame.buffers) {
      for (size_t at = first * 4; buffer.name == name && at < buffer.size; at += step * 4) {
        std::memcpy(&words.emplace_back(), &(*buffer.contents)[at], 4);
      }
    }
    return words;
  }
};

TEST_F(Storage, ACountMatchesTheBufferUnlessItBoundsALoop) {
  const Scene scene = load(kSource);
  EXPECT_THAT(names(scene.assumed), ElementsAre("Items", "sizes.itemCount", "sizes.stepCount"));
  EXPECT_THAT(wordsOf<int>(scene.frame, "sizes"), ElementsAre(32, 8, 0, 0));
  EXPECT_THAT(wordsOf<uint32_t>(scene.frame, "Items", 3, 2),
              AllOf(testing::SizeIs(32), Each(Le(7))));
}

TEST_F(Storage, EachGuessHasAnother) {
  const Scene scene = load(kSource);
  ASSERT_EQ(scene.otherGuesses.size(), 3U);
  EXPECT_NE(wordsOf<float>(scene.otherGuesses[0].makeFrame(), "Items", 2, 2),
            wordsOf<float>(scene.frame, "Items", 2, 2));
  const frame::Frame longer = scene.otherGuesses[1].makeFrame();
  EXPECT_EQ(wordsOf<float>(longer, "Items", 2, 2).size(), 128U);
  EXPECT_THAT(wordsOf<int>(longer, "sizes"), ElementsAre(128, 8, 0, 0));
  EXPECT_THAT(wordsOf<int>(scene.otherGuesses[2].makeFrame(), "sizes"), ElementsAre(16, 32, 0, 0));
}

TEST_F(Storage, TakesWhatItIsGiven) {
  buffer("Items=random:5:10:12");
  set("stepCount=3");
  const Scene scene = load(kSource);
  EXPECT_THAT(names(scene.assumed), ElementsAre("sizes.itemCount"));
  EXPECT_THAT(wordsOf<int>(scene.frame, "sizes"), ElementsAre(5, 3, 0, 0));
  EXPECT_THAT(wordsOf<float>(scene.frame, "Items", 2, 2), Each(AllOf(Ge(10), Le(12))));

  buffer("Items=" + folder.write("items.bin", std::string(16, '\1')));
  EXPECT_THAT(wordsOf<int>(load(kSource).frame, "Items"),
              AllOf(testing::SizeIs(4), Each(0x01010101)));
}

TEST_F(Storage, RefusesWhatDoesNotFit) {
  buffer("Items=" + folder.write("items.bin", "short"));
  EXPECT_THAT(errorOf(kSource), HasSubstr("has 5 bytes, and 'Items' needs at least 16"));
  buffer("Items=random:5:-1:1");
  EXPECT_THAT(errorOf(kSource), HasSubstr("cannot be -1"));
  buffer("Items=zeros:4000000000");
  EXPECT_THAT(errorOf(kSource), HasSubstr("and the limit is 2,048 MiB"));
  buffer("Item=zeros:1");
  EXPECT_THAT(errorOf(kSource), HasSubstr("did you mean 'Items'?"));
  EXPECT_THAT(test::errorFrom([] { parseBufferSetting("a=random:4:1"); }),
              HasSubstr("random:N[:MIN:MAX]"));
  EXPECT_THAT(test::errorFrom([] { parseWorkgroups("1,0"); }), HasSubstr("from 1 to 65535"));
}

TEST_F(Storage, ASeparateSamplerSuitsItsTextures) {
  texture("whole=noise:4x4:rgba32float");
  const Scene scene = load(R"(#version 450
    uniform texture2D whole, colour, depth; uniform sampler shared_, own; uniform samplerShadow shadow;
    out vec4 o;
    void main() {
      o = texture(sampler2D(whole, shared_), o.xy) + texture(sampler2D(colour, shared_), o.xy) +
          texture(sampler2D(colour, own), o.xy) + texture(sampler2DShadow(depth, shadow), o.xyz);
    })");
  const Arena<frame::Sampler>& samplers = scene.frame.samplers;
  ASSERT_EQ(samplers.size(), 3U);
  EXPECT_EQ(samplers[{0}].magFilter, frame::Filter::Nearest);
  EXPECT_EQ(samplers[{1}].magFilter, frame::Filter::Linear);
  EXPECT_TRUE(samplers[{2}].compare);
}

}  // namespace
}  // namespace matiz::scene
