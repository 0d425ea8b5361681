#pragma once

// Every texel format as bit fields, so that one piece of vector code reads and writes them all.

#include <array>
#include <cstdint>

#include "ir/texture_format.hpp"

namespace matiz::sim {

constexpr uint32_t kMostTexelBytes = 16;

/// Where one channel lies among a texel's 32-bit words.
struct Field {
  enum class Kind : uint8_t {
    Absent,
    Unorm,
    Snorm,
    Srgb,
    Float,
    /// With five bits of exponent. Only one of 16 bits has a sign.
    SmallFloat,
    Uint,
    Sint,
  };

  Kind kind = Kind::Absent;
  uint8_t word = 0;
  uint8_t shift = 0;
  uint8_t bits = 0;

  uint32_t mask() const { return static_cast<uint32_t>((uint64_t{1} << bits) - 1); }
};

struct TexelLayout {
  uint32_t bytes = 4;
  std::array<Field, 4> fields;

  bool isInteger() const {
    return fields[0].kind == Field::Kind::Uint || fields[0].kind == Field::Kind::Sint;
  }
  /// The word that a channel reads as, where the format lacks it.
  uint32_t absent(uint32_t channel) const {
    constexpr uint32_t kFloatOne = 0x3F800000;
    if (channel != 3) return 0;
    return isInteger() ? 1 : kFloatOne;
  }
};

const TexelLayout& layoutOf(ir::TextureFormat format);

struct SrgbTables {
  /// So fine that no cell holds more than one step between codes.
  static constexpr uint32_t kCells = 4096;

  std::array<float, 256> linear;
  std::array<int32_t, kCells + 1> codeAtCell;
  std::array<float, 256> nextCodeFrom;
};

const SrgbTables& srgbTables();

}  // namespace matiz::sim
