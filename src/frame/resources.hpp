#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/arena.hpp"
#include "ir/type.hpp"

namespace matiz::frame {

using Bytes = std::vector<std::byte>;
using SharedBytes = std::shared_ptr<const Bytes>;

inline SharedBytes share(Bytes bytes) {
  return std::make_shared<const Bytes>(std::move(bytes));
}

/// Back ends work out a resource's usage flags from the steps that name it.
struct Buffer {
  std::string name;
  uint64_t size = 0;
  SharedBytes contents;  ///< As the frame begins. Null means zeros.
};
using BufferId = Id<Buffer>;

struct BufferRange {
  BufferId buffer;
  uint64_t offset = 0;
  std::optional<uint64_t> size;  ///< To the end, where not given.
};

struct Extent {
  uint32_t width = 1;
  uint32_t height = 1;
  uint32_t depth = 1;  ///< Slices of a 3D texture; otherwise layers, six to a cube.

  uint64_t texels() const { return uint64_t{width} * height * depth; }
  bool operator==(const Extent&) const = default;
};

struct Texture {
  std::string name;
  ir::TextureFormat format = ir::TextureFormat::RGBA8Unorm;
  /// How it is viewed, unless a view says otherwise.
  ir::Dimension dimension = ir::Dimension::D2;
  Extent size;
  uint32_t levels = 1;
  uint32_t samples = 1;
  /// As the frame begins: for each mip level its layers, top row first, with no padding.
  /// Empty means zeros.
  std::vector<SharedBytes> contents;
  /// Whether its size would change with the screen's. Where not said, its size is the evidence.
  std::optional<bool> followsScreen;

  Extent levelSize(uint32_t level) const {
    const auto shrink = [&](uint32_t side) { return std::max(side >> level, 1U); };
    return {shrink(size.width), shrink(size.height),
            dimension == ir::Dimension::D3 ? shrink(size.depth) : size.depth};
  }
  uint32_t layers() const { return dimension == ir::Dimension::D3 ? 1 : size.depth; }
  /// The length of a full mip chain.
  uint32_t mostLevels() const {
    if (dimension == ir::Dimension::D1) return 1;
    return std::bit_width(std::max({size.width, size.height, size.depth / layers()}));
  }
};
using TextureId = Id<Texture>;

/// As a binding it has the dimension that the shader declares. As an attachment it is one level
/// of one layer or slice.
struct TextureView {
  TextureId texture;
  uint32_t firstLevel = 0;
  std::optional<uint32_t> levels;  ///< All the rest, where not given; `layers` likewise.
  uint32_t firstLayer = 0;
  std::optional<uint32_t> layers;
};

enum class Filter : uint8_t { Nearest, Linear };
enum class Wrap : uint8_t { Clamp, Repeat, Mirror };
enum class Compare : uint8_t {
  Never,
  Less,
  Equal,
  LessEqual,
  Greater,
  NotEqual,
  GreaterEqual,
  Always,
};

struct Sampler {
  Filter magFilter = Filter::Linear;
  Filter minFilter = Filter::Linear;
  Filter mipFilter = Filter::Nearest;
  std::array<Wrap, 3> wrap{};
  float minLevel = 0;
  float maxLevel = 32;
  uint16_t anisotropy = 1;
  std::optional<Compare> compare;
};
using SamplerId = Id<Sampler>;

}  // namespace matiz::frame
