#include "sim/memory/texels.hpp"

#include <cmath>
#include <random>

#include <gmock/gmock.h>

#include "frame/passes.hpp"
#include "sim_memory/rig.hpp"

namespace matiz::sim {
namespace {

constexpr uint32_t kTexels = 1024;
using Channels = std::array<std::array<Word, kTexels>, 4>;

double numberIn(const ir::FormatInfo& format, size_t channel, Word word) {
  if (format.encoding == ir::Encoding::Sint) return static_cast<int32_t>(word);
  const bool isStencil = frame::hasStencil(format.format) && channel == 1;
  if (format.encoding == ir::Encoding::Uint || isStencil) return word;
  return std::bit_cast<float>(word);
}

Channels unpacked(const ir::FormatInfo& format, const frame::Bytes& bytes) {
  Channels to;
  unpackTexels(format.format, bytes.data(), kTexels,
               {to[0].data(), to[1].data(), to[2].data(), to[3].data()});
  return to;
}

frame::Bytes packed(const ir::FormatInfo& format, const Channels& from) {
  frame::Bytes bytes(size_t{kTexels} * format.bytes);
  packTexels(format.format, {from[0].data(), from[1].data(), from[2].data(), from[3].data()},
             kTexels, bytes.data());
  return bytes;
}

TEST(Texels, UnpackAsTheScalarCodecsDo) {
  std::mt19937 random(1);
  for (const ir::FormatInfo& format : ir::textureFormats()) {
    frame::Bytes bytes(size_t{kTexels} * format.bytes);
    for (std::byte& byte : bytes) byte = static_cast<std::byte>(random());
    const Channels channels = unpacked(format, bytes);
    for (size_t i = 0; i < kTexels; ++i) {
      const frame::Texel expected = frame::decodeTexel(format.format, &bytes[i * format.bytes]);
      for (size_t c = 0; c < 4; ++c) {
        ASSERT_THAT(static_cast<float>(numberIn(format, c, channels[c][i])),
                    testing::NanSensitiveFloatEq(static_cast<float>(expected[c])))
            << format.name;
      }
    }
    onEachOtherTarget([&] { EXPECT_EQ(unpacked(format, bytes), channels) << format.name; });
  }
}

TEST(Texels, PackAsTheScalarCodecsDo) {
  std::mt19937 random(2);
  Channels channels;
  constexpr float kEdges[] = {NAN, INFINITY, -INFINITY, 0, 1, -1, 65504, 65520, 0.5F, 0x1p-25F};
  for (auto& channel : channels) {
    // Ten bits, so that the scalar codecs' doubles and two-step rounding give the same.
    for (Word& word : channel) {
      const float value =
          std::ldexp((random() % 2048) - 700.0F, 8 - static_cast<int>(random() % 40));
      word = random() % 8 == 0 ? random() % 300 : std::bit_cast<Word>(value);
    }
    for (size_t i = 0; i < std::size(kEdges); ++i) channel[i] = std::bit_cast<Word>(kEdges[i]);
  }
  for (const ir::FormatInfo& format : ir::textureFormats()) {
    const frame::Bytes bytes = packed(format, channels);
    // These may round the other way: ties of the small floats, and the last of 24 bits.
    const bool isSmall = format.format == ir::TextureFormat::RG11B10Ufloat;
    const bool is24Bits = format.name.starts_with("depth24");
    for (size_t i = 0; i < kTexels; ++i) {
      frame::Texel texel;
      for (size_t c = 0; c < 4; ++c) texel[c] = numberIn(format, c, channels[c][i]);
      frame::Image expected = frame::Image::blank(format.format, {});
      expected.set(0, 0, 0, texel);
      const frame::Texel got = frame::decodeTexel(format.format, &bytes[i * format.bytes]);
      for (size_t c = 0; c < 4; ++c) {
        const double value = expected.at(0, 0)[c];
        const double step = isSmall && std::isfinite(value) ? std::max(value / 32, 0x1p-19) : 0;
        ASSERT_THAT(got[c], testing::NanSensitiveDoubleNear(value, is24Bits ? 0x1p-23 : step))
            << format.name << ' ' << texel[c];
      }
    }
    onEachOtherTarget([&] { EXPECT_EQ(packed(format, channels), bytes) << format.name; });
  }
}

}  // namespace
}  // namespace matiz::sim
