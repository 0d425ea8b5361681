#include <cmath>
#include <map>
#include <random>
#include <tuple>

#include <gmock/gmock.h>

#include "sim/raster/bins.hpp"
#include "sim/raster/rasterize.hpp"
#include "sim/raster/setup.hpp"

namespace matiz::sim {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;
using testing::SizeIs;

/// How often each x, y and sample was covered.
using Hits = std::map<std::tuple<int, int, int>, int>;

struct Screen {
  explicit Screen(uint32_t samples = 1, uint32_t side = 128)
      : state{.size = {side, side},
              .samples = samples,
              .viewport = {0, 0, static_cast<float>(side), static_cast<float>(side)},
              .scissor = {0, 0, side, side}} {}

  ClipVertex pixel(double x, double y) const {
    return {{static_cast<float>((x / state.size.width * 2) - 1),
             static_cast<float>(1 - (y / state.size.height * 2)), 0.5, 1}};
  }

  Hits draw(const std::vector<ClipVertex>& vertices, const std::vector<uint32_t>& corners) {
    setUp(state, vertices, corners, geometry, counts);
    const TileGrid grid{state.size};
    std::vector<Bin> bins;
    Binner(grid).bin(geometry.primitives, bins);
    Hits hits;
    std::array<Quad, kTileQuads> quads;
    for (const Bin& bin : bins) {
      const Box tile = grid.box(bin.tile);
      forEachBit(bin.primitives, [&](uint32_t index) {
        const Primitive& primitive = geometry.primitives[bin.first + index];
        for (const Quad quad : rasterize(primitive, tile, state.samples, quads)) {
          forEachBit(quad.coverage, [&](uint32_t bit) {
            ++hits[{tile.left + quad.x + (bit % 2), tile.top + quad.y + (bit / 2 % 2), bit / 4}];
          });
        }
      });
    }
    return hits;
  }

  SetupState state;
  Geometry geometry;
  WorkCounts counts;
};

/// The definition, one sample at a time: a sample on an edge is nudged right, and then down.
Hits coveredByDefinition(const std::array<Point, 3>& corners, uint32_t samples, int side) {
  Hits hits;
  for (int i = 0; i < side * side * static_cast<int>(samples); ++i) {
    const auto [x, y, sample] = std::tuple{i % side, i / side % side, i / side / side};
    const Point eighths = samplePosition(samples, sample);
    const Point at{((x * 8) + eighths.x) * 32, ((y * 8) + eighths.y) * 32};
    int sides = 0;
    for (size_t edge = 0; edge < 3; ++edge) {
      const Point from = corners[edge];
      const Point to = corners[(edge + 1) % 3];
      const std::tuple nudged{doubleArea(from, to, at), from.y - to.y, to.x - from.x};
      sides += nudged > std::tuple{int64_t{0}, 0, 0} ? 1 : -1;
    }
    if (std::abs(sides) == 3) hits[{x, y, sample}] = 1;
  }
  return hits;
}

TEST(Coverage, FollowsTheDefinitionForTrianglesOfAnySize) {
  std::mt19937 random(1);
  for (uint32_t round = 0; round < 60; ++round) {
    Screen screen(round % 2 == 0 ? 1 : 4);
    // On eighths of a pixel, so that many samples lie exactly on an edge.
    const uint32_t reach = std::array{12U, 60U, 900U, 100'000U, 24U}[round % 5];
    const auto near = [&] { return (512 + static_cast<int>(random() % (2 * reach) - reach)) * 32; };
    std::array<Point, 3> corners;
    std::vector<ClipVertex> vertices;
    for (Point& corner : corners) {
      corner = {near(), near()};
      vertices.push_back(screen.pixel(corner.x / 256.0, corner.y / 256.0));
    }
    ASSERT_TRUE(screen.draw(vertices, {0, 1, 2}) ==
                coveredByDefinition(corners, screen.state.samples, 128))
        << "round " << round;
  }
}

TEST(Coverage, KeepsTheTopAndLeftEdges) {
  Screen screen;
  const Hits hits = screen.draw({screen.pixel(0.5, 0.5), screen.pixel(2.5, 0.5),
                                 screen.pixel(0.5, 1.5), screen.pixel(2.5, 1.5)},
                                {0, 1, 2, 2, 1, 3});
  EXPECT_EQ(hits, (Hits{{{0, 0, 0}, 1}, {{1, 0, 0}, 1}}));
}

TEST(Coverage, HasNoGapsWhereAFanIsClipped) {
  Screen screen(4, 70);
  const Hits hits = screen.draw({{{0.1F, 0.2F, 0.5F, 1}},
                                 {{1e9F, 3, 0.5F, 1}},
                                 {{-7, 900, 0, 0}},
                                 {{-5e4F, -1, 0.5F, 2}},
                                 {{2, -3e7F, -1, 1}}},
                                {0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 1});
  EXPECT_EQ(hits.size(), 70 * 70 * 4);
  EXPECT_THAT(hits, Each(Pair(testing::_, 1)));
}

TEST(Coverage, EndsAtTheNearAndFarPlanes) {
  Screen screen(1, 8);
  // Depth runs from -0.5 on the left to 1.5 on the right.
  const Hits hits =
      screen.draw({{{-1, -9, -0.5, 1}}, {{-1, 9, -0.5, 1}}, {{3, 0, 3.5, 1}}}, {0, 1, 2});
  EXPECT_EQ(hits.size(), 4 * 8);
  EXPECT_EQ(std::get<0>(hits.begin()->first), 2);
}

TEST(Coverage, DropsPositionsThatAreNotFinite) {
  for (const float bad : {NAN, INFINITY, -INFINITY}) {
    for (size_t axis = 0; axis < 4; ++axis) {
      Screen screen;
      std::vector vertices{screen.pixel(0, 0), screen.pixel(9, 0), screen.pixel(0, 9)};
      vertices[1].position[axis] = bad;
      EXPECT_THAT(screen.draw(vertices, {0, 1, 2}), IsEmpty());
      EXPECT_EQ(screen.counts.culledTriangles, 1);
    }
  }
}

TEST(Coverage, LightsOnePixelInEachColumnOfAShallowLine) {
  Screen screen;
  screen.state.verticesPerPrimitive = 2;
  const Hits hits = screen.draw({screen.pixel(100, 70.3), screen.pixel(10, 20)}, {0, 1});
  ASSERT_THAT(hits, SizeIs(90));
  int column = 10;
  for (const auto& [place, count] : hits) EXPECT_EQ(std::get<0>(place), column++);
}

TEST(Coverage, MakesAPointASquareOfItsSize) {
  Screen screen;
  screen.state.verticesPerPrimitive = 1;
  ClipVertex point = screen.pixel(64, 64);
  EXPECT_THAT(screen.draw({point}, {0}), SizeIs(1));
  point.pointSize = 5;
  EXPECT_THAT(screen.draw({point}, {0}), SizeIs(25));
}

TEST(Setup, RoundsTheViewportsProductBeforeItsSum) {
  Screen screen(1, 1280);
  // Exactly, this is at 26206.5039 steps.
  screen.draw({{{-0x1.ae1accp-1F, 0, 0.5, 1}}, screen.pixel(0, 0), screen.pixel(9, 0)}, {0, 1, 2});
  EXPECT_EQ(screen.geometry.vertices[0].at.x, 26206);
}

TEST(Setup, SortsTrianglesByArea) {
  Screen screen;
  for (const double area : {0.99, 1.0, 3.9, 4.0, 1023.0, 1024.0, 0.0}) {
    screen.draw({screen.pixel(0, 0), screen.pixel(area, 0), screen.pixel(0, 2)}, {0, 1, 2});
  }
  EXPECT_THAT(screen.counts.triangleSizes, ElementsAre(1, 2, 1, 0, 0, 1, 1));
  EXPECT_EQ(screen.counts.culledTriangles, 1);
}

TEST(Tiles, AreSampledInEveryPartOfTheScreen) {
  const std::vector<bool> chosen = TileGrid{{2048, 2048}}.sample(1.0 / 16);
  std::array<int, 16> byRegion{};
  for (size_t tile = 0; tile < chosen.size(); ++tile) {
    if (chosen[tile]) ++byRegion[(tile / 32 / 8 * 4) + (tile % 32 / 8)];
  }
  EXPECT_THAT(byRegion, Each(testing::AllOf(testing::Ge(2), testing::Le(6))));
}

}  // namespace
}  // namespace matiz::sim
