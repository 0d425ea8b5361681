#include <bit>

#include <gmock/gmock.h>

#include "sim/raster/assembly.hpp"
#include "sim/raster/attributes.hpp"

namespace matiz::sim {
namespace {

using frame::Topology;

Elements indexed(Topology topology, const std::vector<uint32_t>& indices) {
  return {topology, static_cast<uint32_t>(indices.size()), std::as_bytes(std::span(indices)), 4};
}

struct Assembled {
  std::vector<uint32_t> vertices;  ///< Of each primitive, plus 100 times their instance.
  size_t invocations = 0;
};

Assembled assembled(const Elements& elements, uint32_t runLength) {
  Assembled all;
  Assembly assembly;
  for (auto run = nextRun(elements, {}, runLength); run; run = nextRun(elements, *run, runLength)) {
    assemble(elements, *run, 32, assembly);
    all.invocations += assembly.invocations.size();
    for (const uint32_t corner : assembly.corners) {
      const auto [vertex, instance] = assembly.invocations[corner];
      all.vertices.push_back(vertex + (100 * instance));
    }
  }
  return all;
}

TEST(Assembly, KeepsAStripsWindingWhereverItIsCut) {
  const std::vector<uint32_t> indices{0, 1, 2, 3, UINT32_MAX, 4, 5, 6, 7, 8, UINT32_MAX, 9};
  Elements elements = indexed(Topology::TriangleStrip, indices);
  elements.instanceCount = 2;
  std::vector<uint32_t> expected{0, 1, 2, 1, 3, 2, 4, 5, 6, 5, 7, 6, 6, 7, 8};
  for (size_t i = 0; i < 15; ++i) expected.push_back(expected[i] + 100);
  for (uint32_t runLength = 1; runLength < 22; ++runLength) {
    EXPECT_EQ(assembled(elements, runLength).vertices, expected) << runLength;
  }
}

TEST(Assembly, ShadesEachUseOfAVertexWithoutIndices) {
  const Elements elements{.count = 302, .instanceCount = 3};
  EXPECT_EQ(assembled(elements, 64).invocations, 900);
  EXPECT_EQ(distinctVertices(elements), 900);
}

TEST(Assembly, ShadesTheVerticesOfAGridInRowOrderAboutTwice) {
  constexpr uint32_t kSide = 200;
  std::vector<uint32_t> indices;
  for (uint32_t cell = 0; cell < kSide * kSide; ++cell) {
    const uint32_t top = cell + (cell / kSide);
    const uint32_t bottom = top + kSide + 1;
    indices.insert(indices.end(), {top, bottom, top + 1, top + 1, bottom, bottom + 1});
  }
  const Elements elements = indexed(Topology::Triangles, indices);
  ASSERT_EQ(distinctVertices(elements), 201 * 201);
  EXPECT_NEAR(assembled(elements, 2048).invocations / (201.0 * 201), 2.1, 0.05);
}

TEST(Assembly, CountsWildIndicesOnce) {
  EXPECT_EQ(distinctVertices(indexed(Topology::Lines, {UINT32_MAX, 3, 3, UINT32_MAX, 7})), 2);
}

TEST(Attributes, AreDecodedAndFilledUp) {
  const std::vector<uint8_t> bytes{0x00, 0x80, 0x00, 0x3C};
  const auto fetched = [&](frame::VertexFormat format, Word offset = 0) {
    std::array<Word, 4> words{};
    auto& [x, y, z, w] = words;
    fetchAttribute(format, std::as_bytes(std::span(bytes)).data(), {&offset, 1}, {&x, &y, &z, &w});
    return words;
  };
  const auto floats = [](float x, float y, float z, float w) {
    return std::bit_cast<std::array<Word, 4>>(std::array{x, y, z, w});
  };
  using enum ir::Encoding;
  EXPECT_EQ(fetched({Unorm, 1, 4}), floats(0, 128.0F / 255, 0, 60.0F / 255));
  EXPECT_EQ(fetched({Snorm, 1, 2}), floats(0, -1, 0, 1));
  EXPECT_EQ(fetched({Snorm, 2, 2}), floats(-1, 15360.0F / 32767, 0, 1));
  EXPECT_EQ(fetched({Float, 2, 2}), floats(-0.0F, 1, 0, 1));
  EXPECT_EQ(fetched({Sint, 2, 1}), (std::array<Word, 4>{0xFFFF8000, 0, 0, 1}));
  EXPECT_EQ(fetched({Uint, 4, 1}), (std::array<Word, 4>{0x3C008000, 0, 0, 1}));
  EXPECT_EQ(fetched({Float, 4, 3}, kNoOffset), floats(0, 0, 0, 1));
}

}  // namespace
}  // namespace matiz::sim
