#include <cmath>
#include <random>

#include <gmock/gmock.h>

#include "sim_memory/rig.hpp"

namespace matiz::sim {
namespace {

using frame::Filter;
using frame::Wrap;
using ir::Dimension;
using ir::TextureFormat;
using testing::ElementsAre;

/// Each texel holds its own x, y, z and level.
frame::Texture coordinates(frame::Extent size, Dimension dimension = Dimension::D2,
                           uint32_t levels = 1, TextureFormat format = TextureFormat::RGBA32Float) {
  return paint(
      {.format = format, .dimension = dimension, .size = size, .levels = levels},
      [](double x, double y, double z, double level) -> frame::Texel { return {x, y, z, level}; });
}

TEST(TextureUnit, FiltersBetweenTexelCentres) {
  Rig rig(coordinates({4, 8}));
  EXPECT_THAT(rig.at({0.4375F, 0.5F}).sample(), ElementsAre(1.25, 3.5, 0, 0));
  rig.sampler.magFilter = rig.sampler.minFilter = Filter::Nearest;
  EXPECT_THAT(rig.sample(), ElementsAre(1, 4, 0, 0));
}

TEST(TextureUnit, FiltersBytesAndFillsAbsentChannels) {
  Rig rig(paint({.format = TextureFormat::RG8Unorm, .size = {2, 2}},
                [](double x, double y, auto...) -> frame::Texel { return {x, x * y}; }));
  EXPECT_THAT(rig.at({0.375F, 0.5F}).sample(), ElementsAre(0.25, 0.125, 0, 1));
}

TEST(TextureUnit, DecodesSrgbBeforeFiltering) {
  Rig rig(paint({.format = TextureFormat::BGRA8UnormSrgb, .size = {2, 1}},
                [](double x, auto...) -> frame::Texel { return {x, 0, 1, x}; }));
  EXPECT_THAT(rig.at({0.5F, 0.5F}).sample(), ElementsAre(0.5, 0, 1, 0.5));
}

TEST(TextureUnit, WrapsAndOffsets) {
  Rig rig(coordinates({5}, Dimension::D1));
  const auto at = [&](Wrap wrap, float u, int32_t offset = 0) {
    rig.sampler.wrap[0] = wrap;
    rig.operands.offset[0] = offset;
    return rig.at({u}).sample()[0];
  };
  EXPECT_EQ(at(Wrap::Clamp, -3), 0);
  EXPECT_EQ(at(Wrap::Clamp, 1.3F), 4);
  EXPECT_EQ(at(Wrap::Clamp, 1.3F, -4), 2);
  EXPECT_EQ(at(Wrap::Repeat, 1.3F), 1);
  EXPECT_EQ(at(Wrap::Repeat, -7), 2);  // Half of the last and half of the first.
  EXPECT_EQ(at(Wrap::Repeat, 0.1F, -7), 3);
  EXPECT_EQ(at(Wrap::Mirror, 1.3F), 3);
  EXPECT_EQ(at(Wrap::Mirror, -0.3F), 1);
  EXPECT_EQ(at(Wrap::Mirror, 0.9F, 2), 3);
}

TEST(TextureUnit, ChoosesTheLevelFromEachQuad) {
  Rig rig(coordinates({64, 32}, Dimension::D2, 7));
  rig.sampler.mipFilter = Filter::Linear;
  // The first quad steps 4 texels across and 2 down, and the second 1 across and 12 down.
  const float u = 1.0F / 64;
  const float v = 1.0F / 32;
  rig.operands.coordinate = {rig.lanes({0, 4 * u, 0, 4 * u, 0, u, 0, u}),
                             rig.lanes({0, 0, 2 * v, 2 * v, 0, 0, 12 * v, 12 * v})};
  EXPECT_EQ(rig.sample()[3], 2);
  EXPECT_NEAR(rig.result(7)[3], std::log2(12), 1.0 / 256);

  rig.operands.bias = rig.lanes({-0.75F});
  EXPECT_EQ(rig.sample()[3], 1.25);
  rig.sampler.minLevel = 1.5;
  rig.sampler.maxLevel = 2;
  EXPECT_EQ(rig.sample()[3], 1.5);
  EXPECT_EQ(rig.result(7)[3], 2);
  rig.sampler.mipFilter = Filter::Nearest;
  EXPECT_EQ(rig.sample()[3], 1);
}

TEST(TextureUnit, TakesLevelsAndGradientsWithinItsView) {
  Rig rig(coordinates({64, 64}, Dimension::D2, 7));
  rig.view = {{0}, 2, 3};
  rig.sampler.mipFilter = Filter::Linear;
  rig.at({0.5F, 0.5F}).operands.level = rig.lanes({0.5F, -1, 9, NAN});
  EXPECT_EQ(rig.sample()[3], 2.5);
  EXPECT_EQ(rig.result(1)[3], 2);
  EXPECT_EQ(rig.result(2)[3], 4);
  EXPECT_EQ(rig.result(3)[3], 2);
  EXPECT_EQ(rig.unit().size(), (frame::Extent{16, 16}));
  EXPECT_EQ(rig.unit().levels(), 3);

  rig.operands.level = nullptr;
  rig.operands.ddx = {rig.lanes({0.125F}), rig.lanes({0.0F})};
  rig.operands.ddy = {rig.lanes({0.0F}), rig.lanes({0.0F})};
  EXPECT_EQ(rig.sample()[3], 3);
}

TEST(TextureUnit, MinifiesWithItsOwnFilter) {
  Rig rig(coordinates({4, 4}));
  rig.sampler.minFilter = Filter::Nearest;
  rig.at({0.4375F, 0.4375F}).operands.level = rig.lanes({0.0F, 0.5F});
  EXPECT_EQ(rig.sample()[0], 1.25);
  EXPECT_EQ(rig.result(1)[0], 1);
}

TEST(TextureUnit, AnisotropyAveragesARowOfAFinerLevel) {
  Rig rig(paint({.format = TextureFormat::RG32Float, .size = {16, 16}, .levels = 5},
                [](double x, auto, auto, double level) -> frame::Texel { return {x * x, level}; }));
  rig.sampler.mipFilter = Filter::Linear;
  rig.at({0.5F, 0.5F});
  rig.operands.ddx = {rig.lanes({0.25F}), rig.lanes({0.0F})};
  rig.operands.ddy = {rig.lanes({0.0F}), rig.lanes({0.0625F})};
  EXPECT_EQ(rig.sample()[1], 2);
  rig.sampler.anisotropy = 2;
  EXPECT_EQ(rig.sample()[1], 1);
  rig.sampler.anisotropy = 16;
  EXPECT_THAT(rig.sample(), ElementsAre((36 + 49 + 64 + 81) / 4.0, 0, 0, 1));
}

TEST(TextureUnit, FiltersSlicesButClampsLayers) {
  Rig volume(coordinates({2, 2, 4}, Dimension::D3));
  EXPECT_THAT(volume.at({0.5F, 0.25F, 0.4375F}).sample(), ElementsAre(0.5, 0, 1.25, 0));

  Rig array(coordinates({2, 2, 5}, Dimension::D2Array));
  array.view = {.texture = {0}, .firstLayer = 1, .layers = 3};
  array.at({0.5F, 0.5F}).operands.layer = array.lanes<int32_t>({1, -4, 9});
  EXPECT_EQ(array.sample()[2], 2);
  EXPECT_EQ(array.result(1)[2], 1);
  EXPECT_EQ(array.result(2)[2], 3);
}

TEST(TextureUnit, FindsTheFacesOfACube) {
  Rig rig(coordinates({4, 4, 12}, Dimension::CubeArray));
  rig.operands.layer = rig.lanes<int32_t>({1});
  EXPECT_EQ(rig.unit().layers(), 2);
  // Each is at texel (3, 1) of its face.
  EXPECT_THAT(rig.at({4, 1, -3}).sample(), ElementsAre(3, 1, 6, 0));
  EXPECT_THAT(rig.at({-4, 1, 3}).sample(), ElementsAre(3, 1, 7, 0));
  EXPECT_THAT(rig.at({3, 4, -1}).sample(), ElementsAre(3, 1, 8, 0));
  EXPECT_THAT(rig.at({3, -4, 1}).sample(), ElementsAre(3, 1, 9, 0));
  EXPECT_THAT(rig.at({3, 1, 4}).sample(), ElementsAre(3, 1, 10, 0));
  EXPECT_THAT(rig.at({-3, 1, -4}).sample(), ElementsAre(3, 1, 11, 0));
}

TEST(TextureUnit, FiltersAcrossACubesSeamsAndCorners) {
  Rig rig(coordinates({4, 4, 6}, Dimension::Cube));
  // Texel (3, 1) of +z with (0, 1) of +x; then (3, 2) of +y with (1, 0) of +x.
  EXPECT_THAT(rig.at({4, 1, 4}).sample(), ElementsAre(1.5, 1, 2, 0));
  EXPECT_THAT(rig.at({4, 4, 1}).sample(), ElementsAre(2, 1, 1, 0));
  // (3, 0) of +z, (0, 0) of +x and (3, 3) of +y.
  EXPECT_THAT(rig.at({1, 1, 1}).sample(), ElementsAre(2, 1, 2, 0));
  rig.sampler.magFilter = rig.sampler.minFilter = Filter::Nearest;
  EXPECT_THAT(rig.at({4, 1, 4}).sample(), ElementsAre(3, 1, 4, 0));
}

TEST(TextureUnit, ChoosesACubesLevelOnItsFace) {
  Rig rig(coordinates({16, 16, 6}, Dimension::Cube, 5));
  rig.sampler.mipFilter = Filter::Linear;
  // A face is 4 wide at this distance, so a step of 1 is 4 texels.
  rig.operands.coordinate = {rig.lanes({0, 1, 0, 1}), rig.lanes({0.0F}), rig.lanes({-2.0F})};
  EXPECT_EQ(rig.sample()[3], 2);
}

TEST(TextureUnit, ComparesDepthsBeforeFiltering) {
  for (const auto format : {TextureFormat::Depth16Unorm, TextureFormat::Depth24PlusStencil8,
                            TextureFormat::Depth32Float}) {
    Rig rig(paint({.format = format, .size = {2, 2}},
                  [](double x, double y, auto...) -> frame::Texel { return {(x + y) / 2, 7}; }));
    rig.sampler.compare = frame::Compare::Less;
    rig.at({0.375F, 0.5F}).operands.reference = rig.lanes({0.25F});
    EXPECT_THAT(rig.sample(), ElementsAre(1 - (0.75 * 0.5), 0, 0, 1));
    EXPECT_THAT(rig.gather(), ElementsAre(1, 1, 1, 0));
  }
}

TEST(TextureUnit, GathersCounterClockwiseFromTheBottomLeft) {
  Rig rig(coordinates({4, 4}));
  EXPECT_THAT(rig.at({0.375F, 0.625F}).gather(), ElementsAre(1, 2, 2, 1));
  rig.operands.component = 1;
  EXPECT_THAT(rig.gather(), ElementsAre(3, 3, 2, 2));
}

TEST(TextureUnit, AnInfiniteNeighbourOfNoWeightStaysOut) {
  Rig rig(paint({.format = TextureFormat::R16Float, .size = {2, 1}},
                [](uint32_t x, auto...) -> frame::Texel { return {x == 0 ? 3 : INFINITY}; }));
  rig.operands.coordinate = {rig.lanes({0.25F, 0.5F, 0.75F}), rig.lanes({0.5F})};
  EXPECT_EQ(rig.sample()[0], 3);
  EXPECT_EQ(rig.result(1)[0], INFINITY);
  EXPECT_EQ(rig.result(2)[0], INFINITY);
}

TEST(TextureUnit, LoadsAndReportsWhatIsOutside) {
  Rig rig(coordinates({8, 8}, Dimension::D2, 3, TextureFormat::RGBA16Sint));
  rig.mask = LaneMask::first(5);
  rig.operands.coordinate = {rig.lanes<int32_t>({7, 3, 4, -1, 0, 99}), rig.lanes<int32_t>({2})};
  rig.operands.level = rig.lanes<int32_t>({0, 1, 1, 0, 3, 0});
  rig.load();
  EXPECT_THAT(rig.result<int32_t>(0), ElementsAre(7, 2, 0, 0));
  EXPECT_THAT(rig.result<int32_t>(1), ElementsAre(3, 2, 0, 1));
  EXPECT_THAT(rig.result<int32_t>(2), ElementsAre(0, 0, 0, 0));
  EXPECT_EQ(rig.outside.words[0], 0b11100);
}

TEST(TextureUnit, LoadsOneSample) {
  Rig rig({.format = TextureFormat::R8Unorm, .size = {2, 2}, .samples = 4});
  rig.memory.surface({0}, 0).bytes[(3 * 4) + 2] = std::byte{255};
  rig.at<int32_t>({1, 1}).operands.sample = rig.lanes<int32_t>({2, 1, 4, 0});
  EXPECT_THAT(rig.load(), ElementsAre(1, 0, 0, 1));
  EXPECT_EQ(rig.result(1)[0], 0);
  EXPECT_EQ(rig.outside.words[0], 0x4444);
}

TEST(TextureUnit, StoresForActiveLanesOnly) {
  Rig rig({.format = TextureFormat::RG16Float, .size = {4, 1}});
  rig.mask.words[0] = 0b1101;
  rig.operands.coordinate = {rig.lanes<int32_t>({0, 1, 2, 4}), rig.lanes<int32_t>({0})};
  rig.operands.texel = {rig.lanes({1.5F, 2.5F, 3.5F, 4.5F}), rig.lanes({-1.0F})};
  rig.unit().store(rig.operands, rig.active(), nullptr, rig.outside);
  const frame::Image image = rig.memory.read({0}, 0);
  EXPECT_THAT(image.at(0, 0), ElementsAre(1.5, -1, 0, 1));
  EXPECT_THAT(image.at(1, 0), ElementsAre(0, 0, 0, 1));
  EXPECT_THAT(image.at(2, 0), ElementsAre(3.5, -1, 0, 1));
  EXPECT_EQ(rig.outside.words[0], 0b1000);
}

/// Random bits, or now and then an edge case or a plain number.
const Word* wildLanes(Rig& rig, std::mt19937& random) {
  constexpr float kEdges[] = {NAN, INFINITY, -INFINITY, 0, -0.0F, 1, -1, 1e30F, -1e-30F, 0.5F};
  std::vector<Word> words(kGroupLanes);
  const bool isTame = random() % 2 == 0;
  for (Word& word : words) {
    const uint32_t choice = isTame ? 0 : random() % 4;
    word = random();
    if (choice == 0) word = std::bit_cast<Word>((static_cast<float>(word % 4096) / 2048) - 0.5F);
    if (choice == 1) word = std::bit_cast<Word>(kEdges[word % std::size(kEdges)]);
    if (choice == 2) word %= 3;
  }
  return rig.lanes(words);
}

/// Every result and count of one random use of one random texture.
std::vector<uint64_t> wildOutcome(uint32_t seed) {
  std::mt19937 random(seed);
  const auto pick = [&](size_t count) { return static_cast<uint32_t>(random() % count); };
  frame::Texture texture{.format = ir::textureFormats()[pick(ir::textureFormats().size())].format,
                         .dimension = static_cast<Dimension>(pick(6)),
                         .size = {1 + pick(19), 1 + pick(19), 1 + pick(5)}};
  const ir::TextureType type{.dimension = texture.dimension};
  if (type.cube())
    texture.size = {texture.size.width, texture.size.width, type.arrayed() ? 12U : 6};
  if (texture.dimension <= Dimension::D2) texture.size.depth = 1;
  if (texture.dimension == Dimension::D1) texture.size.height = 1;
  texture.levels = 1 + pick(texture.mostLevels());
  for (uint32_t level = 0; level < texture.levels; ++level) {
    frame::Bytes bytes(texture.levelSize(level).texels() * ir::info(texture.format).bytes);
    for (std::byte& byte : bytes) byte = static_cast<std::byte>(random());
    texture.contents.push_back(frame::share(std::move(bytes)));
  }

  Rig rig(texture);
  rig.mask.words[0] = random() & 0xFFFF;
  rig.sampler = {Filter(pick(2)), Filter(pick(2)), Filter(pick(2))};
  rig.sampler.anisotropy = pick(3) == 0 ? 4 : 1;
  const uint32_t mode = pick(4);
  for (uint32_t i = 0; i < type.coordinateWidth(); ++i) {
    rig.sampler.wrap[i] = Wrap(pick(3));
    rig.operands.coordinate[i] = wildLanes(rig, random);
    if (!type.cube()) rig.operands.offset[i] = static_cast<int32_t>(pick(16)) - 8;
    if (mode == 0) rig.operands.ddx[i] = rig.operands.ddy[i] = wildLanes(rig, random);
  }
  if (type.arrayed()) rig.operands.layer = wildLanes(rig, random);
  if (mode == 1) rig.operands.level = wildLanes(rig, random);
  if (mode == 2) rig.operands.bias = wildLanes(rig, random);

  TrafficMeter meter(rig.memory, {});
  std::vector<uint64_t> outcome;
  const auto note = [&] {
    forEachLane(rig.mask, 1, [&](uint32_t lane) {
      for (const Word word : rig.result<Word>(lane)) outcome.push_back(word);
    });
  };
  rig.sample(&meter);
  note();
  if (type.sizeWidth() == 2) rig.unit().gather(rig.operands, rig.active(), &meter);
  note();
  if (!type.cube()) rig.unit().load(rig.operands, rig.active(), &meter, rig.outside);
  note();
  for (const LineSet& lines : meter.tally(frame::TextureId{0}, {}).levels) {
    outcome.push_back(lines.fetches);
    for (const uint32_t line : lines.touched) EXPECT_LT(line, lines.count) << seed;
  }
  outcome.push_back(rig.outside.words[0]);
  return outcome;
}

TEST(TextureUnit, AnyBitsStayInsideAndGiveOneResultOnEveryInstructionSet) {
  for (uint32_t seed = 0; seed < 1500; ++seed) {
    const std::vector<uint64_t> expected = wildOutcome(seed);
    onEachOtherTarget([&] { EXPECT_EQ(wildOutcome(seed), expected) << seed; });
    if (HasFailure()) return;
  }
}

}  // namespace
}  // namespace matiz::sim
