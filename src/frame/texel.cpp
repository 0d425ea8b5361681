// The codecs of image.hpp. A format is chosen once for a run of texels, so each has its own loop.

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "base/half.hpp"
#include "base/srgb.hpp"
#include "frame/image.hpp"

namespace matiz::frame {
namespace {

using ir::Encoding;
using ir::TextureFormat;

constexpr Texel kAbsent{0, 0, 0, 1};

/// To the nearest integer in a range. NaN gives 0.
int64_t quantize(double value, double low, double high) {
  if (std::isnan(value)) return 0;
  value = std::min(std::max(value, low), high);
  return static_cast<int64_t>(value + std::copysign(0.5, value));
}

// A channel codec turns one `Stored` number to a double and back.

template <class T>
struct Integer {
  using Stored = T;
  static double decode(T stored) { return stored; }
  static T encode(double value) {
    return static_cast<T>(
        quantize(value, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
  }
};

template <class T>
struct Normalized {
  using Stored = T;
  static constexpr double kOne = std::numeric_limits<T>::max();
  static double decode(T stored) { return std::max(stored / kOne, -1.0); }
  static T encode(double value) {
    return static_cast<T>(quantize(value * kOne, std::is_signed_v<T> ? -kOne : 0, kOne));
  }
};

struct Half {
  using Stored = uint16_t;
  static double decode(uint16_t stored) { return fromHalf(stored); }
  static uint16_t encode(double value) { return toHalf(value); }
};

struct Single {
  using Stored = float;
  static double decode(float stored) { return stored; }
  static float encode(double value) { return static_cast<float>(value); }
};

// A texel codec does the same for a whole texel.

template <class Channel, size_t Count>
struct Plain {
  using Stored = std::array<typename Channel::Stored, Count>;
  static Texel decode(const Stored& stored) {
    Texel texel = kAbsent;
    for (size_t i = 0; i < Count; ++i) texel[i] = Channel::decode(stored[i]);
    return texel;
  }
  static Stored encode(const Texel& texel) {
    Stored stored;
    for (size_t i = 0; i < Count; ++i) stored[i] = Channel::encode(texel[i]);
    return stored;
  }
};

using Rgba8 = Plain<Normalized<uint8_t>, 4>;

struct Srgb8 {
  using Stored = Rgba8::Stored;
  static Texel decode(const Stored& stored) {
    static const std::array<double, 256> kLinear = [] {
      std::array<double, 256> table{};
      for (size_t i = 0; i < table.size(); ++i)
        table[i] = linearFromSrgb(static_cast<double>(i) / 255);
      return table;
    }();
    return {kLinear[stored[0]], kLinear[stored[1]], kLinear[stored[2]], stored[3] / 255.0};
  }
  static Stored encode(const Texel& texel) {
    const auto curve = [](double c) {
      return c <= 0.0031308 ? c * 12.92 : (1.055 * std::pow(c, 1 / 2.4)) - 0.055;
    };
    return Rgba8::encode({curve(texel[0]), curve(texel[1]), curve(texel[2]), texel[3]});
  }
};

template <class Rgba>
struct BlueFirst {
  using Stored = Rgba8::Stored;
  static Stored swapped(const Stored& s) { return {s[2], s[1], s[0], s[3]}; }
  static Texel decode(const Stored& stored) { return Rgba::decode(swapped(stored)); }
  static Stored encode(const Texel& texel) { return swapped(Rgba::encode(texel)); }
};

template <bool IsNormalized>
struct Rgb10A2 {
  using Stored = uint32_t;
  static constexpr std::array<uint32_t, 4> kMost{1023, 1023, 1023, 3};
  static double one(size_t channel) { return IsNormalized ? kMost[channel] : 1; }
  static Texel decode(uint32_t stored) {
    Texel texel;
    for (size_t i = 0; i < 4; ++i) texel[i] = ((stored >> (10 * i)) & kMost[i]) / one(i);
    return texel;
  }
  static uint32_t encode(const Texel& texel) {
    int64_t stored = 0;
    for (size_t i = 0; i < 4; ++i) stored |= quantize(texel[i] * one(i), 0, kMost[i]) << (10 * i);
    return static_cast<uint32_t>(stored);
  }
};

/// Each channel is a half without its sign and its lowest bits.
struct Rg11B10 {
  using Stored = uint32_t;
  static uint32_t narrow(double value, uint32_t droppedBits) {
    constexpr uint32_t kInfinity = 0x7C00;
    constexpr uint32_t kNan = 0x7E00;
    if (std::isnan(value)) return kNan >> droppedBits;
    if (value <= 0) return 0;
    if (std::isinf(value)) return kInfinity >> droppedBits;
    const uint32_t rounded = (toHalf(value) + (1U << (droppedBits - 1))) >> droppedBits;
    return std::min(rounded, (kInfinity >> droppedBits) - 1);
  }
  static Texel decode(uint32_t stored) {
    return {fromHalf((stored & 0x7FF) << 4), fromHalf(((stored >> 11) & 0x7FF) << 4),
            fromHalf((stored >> 22) << 5), 1};
  }
  static uint32_t encode(const Texel& texel) {
    return narrow(texel[0], 4) | (narrow(texel[1], 4) << 11) | (narrow(texel[2], 5) << 22);
  }
};

// WebGPU leaves the layout of the formats below open. Here stencil is the second channel.

template <bool HasStencil>
struct Depth24 {
  using Stored = uint32_t;
  static constexpr uint32_t kOne = 0xFFFFFF;
  static Texel decode(uint32_t stored) {
    return {static_cast<double>(stored & kOne) / kOne, HasStencil ? stored >> 24 : 0.0, 0, 1};
  }
  static uint32_t encode(const Texel& texel) {
    const int64_t stencil = HasStencil ? quantize(texel[1], 0, 255) : 0;
    return static_cast<uint32_t>(quantize(texel[0] * kOne, 0, kOne) | (stencil << 24));
  }
};

struct Depth32Stencil8 {
  struct Stored {
    float depth;
    uint32_t stencil;
  };
  static Texel decode(const Stored& stored) {
    return {stored.depth, static_cast<double>(stored.stencil & 0xFF), 0, 1};
  }
  static Stored encode(const Texel& texel) {
    return {Single::encode(texel[0]), Integer<uint8_t>::encode(texel[1])};
  }
};

template <class Channel, class Use>
void withChannels(uint32_t channels, const Use& use) {
  if (channels == 1) return use(Plain<Channel, 1>{});
  if (channels == 2) return use(Plain<Channel, 2>{});
  use(Plain<Channel, 4>{});
}

template <class Byte, class Short, class Int, class Use>
void withIntegers(const ir::FormatInfo& format, const Use& use) {
  const uint32_t width = format.bytes / format.channels;
  if (width == 1) return withChannels<Integer<Byte>>(format.channels, use);
  if (width == 2) return withChannels<Integer<Short>>(format.channels, use);
  withChannels<Integer<Int>>(format.channels, use);
}

/// Calls `use` with the format's texel codec.
template <class Use>
void withCodec(TextureFormat format, const Use& use) {
  switch (format) {
    case TextureFormat::RGBA8UnormSrgb: return use(Srgb8{});
    case TextureFormat::BGRA8Unorm: return use(BlueFirst<Rgba8>{});
    case TextureFormat::BGRA8UnormSrgb: return use(BlueFirst<Srgb8>{});
    case TextureFormat::RGB10A2Uint: return use(Rgb10A2<false>{});
    case TextureFormat::RGB10A2Unorm: return use(Rgb10A2<true>{});
    case TextureFormat::RG11B10Ufloat: return use(Rg11B10{});
    case TextureFormat::Depth16Unorm: return use(Plain<Normalized<uint16_t>, 1>{});
    case TextureFormat::Depth24Plus: return use(Depth24<false>{});
    case TextureFormat::Depth24PlusStencil8: return use(Depth24<true>{});
    case TextureFormat::Depth32FloatStencil8: return use(Depth32Stencil8{});
    default: break;
  }
  const ir::FormatInfo& row = ir::info(format);
  switch (row.encoding) {
    case Encoding::Unorm: return withChannels<Normalized<uint8_t>>(row.channels, use);
    case Encoding::Snorm: return withChannels<Normalized<int8_t>>(row.channels, use);
    case Encoding::Uint: return withIntegers<uint8_t, uint16_t, uint32_t>(row, use);
    case Encoding::Sint: return withIntegers<int8_t, int16_t, int32_t>(row, use);
    default:
      if (row.bytes == 2 * row.channels) return withChannels<Half>(row.channels, use);
      return withChannels<Single>(row.channels, use);
  }
}

}  // namespace

void decodeTexels(TextureFormat format, const std::byte* bytes, std::span<Texel> texels) {
  withCodec(format, [&]<class Codec>(Codec) {
    const std::byte* next = bytes;
    for (Texel& texel : texels) {
      typename Codec::Stored stored;
      std::memcpy(&stored, next, sizeof stored);
      texel = Codec::decode(stored);
      next += sizeof stored;
    }
  });
}

void encodeTexels(TextureFormat format, std::span<const Texel> texels, std::byte* bytes) {
  withCodec(format, [&]<class Codec>(Codec) {
    std::byte* next = bytes;
    for (const Texel& texel : texels) {
      const typename Codec::Stored stored = Codec::encode(texel);
      std::memcpy(next, &stored, sizeof stored);
      next += sizeof stored;
    }
  });
}

Texel decodeTexel(TextureFormat format, const std::byte* bytes) {
  Texel texel;
  decodeTexels(format, bytes, {&texel, 1});
  return texel;
}

void encodeTexel(TextureFormat format, const Texel& texel, std::byte* bytes) {
  encodeTexels(format, {&texel, 1}, bytes);
}

}  // namespace matiz::frame
