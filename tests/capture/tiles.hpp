#pragma once

#include <array>
#include <filesystem>
#include <string>

#include <gtest/gtest.h>

#include "frame/image.hpp"

namespace matiz::test {

/// Frame 3 of pages/tiles.html, in the first version of the format.
inline std::string tilesFixture() {
  return std::filesystem::absolute("tests/capture/version1.matiz");
}

/// What the page's source says that its third frame is.
inline void expectTiles(const frame::Image& image) {
  struct Tile {
    const char* feature;
    std::array<double, 3> color;
  };
  constexpr Tile kTiles[] = {
      {"a dynamic offset", {255, 0, 0}},
      {"overrides by id and by name", {0, 255, 0}},
      {"a bundle with a gap among its vertex buffers", {0, 0, 255}},
      {"an indirect draw that an indirect dispatch wrote", {255, 255, 0}},
      {"a count carried from frame to frame", {60, 0, 0}},
      {"a texture before a write between passes", {0, 255, 255}},
      {"the same after it", {255, 0, 128}},
      {"a buffer after a write between passes", {255, 255, 255}},
      {"copies from a texture to a buffer and back", {255, 153, 0}},
      {"a copy from a mapped buffer, then clearBuffer", {0, 153, 153}},
      {"an sRGB view", {188, 0, 0}},
      {"a gap among the attachments", {51, 102, 153}},
      {"depth and stencil from before the frame", {0, 255, 0}},
      {"samples from before the frame", {128, 128, 0}},
      {"a compressed texture", {255, 0, 255}},
      {"a scissor and a blend constant", {102, 204, 0}},
  };
  ASSERT_EQ(image.size, (frame::Extent{64, 16}));
  for (uint32_t y = 0; y < 16; ++y) {
    for (uint32_t x = 0; x < 64; ++x) {
      const Tile& tile = kTiles[(y / 8 * 8) + (x / 8)];
      for (size_t channel = 0; channel < 3; ++channel) {
        ASSERT_NEAR(255 * image.at(x, y)[channel], tile.color[channel], 1.01) << tile.feature;
      }
    }
  }
}

}  // namespace matiz::test
