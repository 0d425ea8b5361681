#include "sim/memory/kernels/layout.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "base/srgb.hpp"

namespace matiz::sim {
namespace {

using Kind = Field::Kind;

Kind kindOf(ir::Encoding encoding, uint32_t bits) {
  switch (encoding) {
    case ir::Encoding::Unorm: return Kind::Unorm;
    case ir::Encoding::Snorm: return Kind::Snorm;
    case ir::Encoding::Srgb: return Kind::Srgb;
    case ir::Encoding::Uint: return Kind::Uint;
    case ir::Encoding::Sint: return Kind::Sint;
    case ir::Encoding::Float: return bits == 32 ? Kind::Float : Kind::SmallFloat;
    case ir::Encoding::Depth: return bits == 32 ? Kind::Float : Kind::Unorm;
  }
  return Kind::Absent;
}

std::array<uint32_t, 4> channelBits(const ir::FormatInfo& format) {
  using enum ir::TextureFormat;
  switch (format.format) {
    case RGB10A2Uint:
    case RGB10A2Unorm: return {10, 10, 10, 2};
    case RG11B10Ufloat: return {11, 11, 10};
    case Depth24Plus:
    case Depth24PlusStencil8: return {24, 8};
    case Depth32FloatStencil8: return {32, 8};
    default: break;
  }
  const uint32_t each = 8 * format.bytes / format.channels;
  return {each, each, each, each};
}

TexelLayout layOut(const ir::FormatInfo& format) {
  TexelLayout layout{.bytes = format.bytes};
  const std::array<uint32_t, 4> bits = channelBits(format);
  for (uint32_t i = 0, at = 0; i < format.channels; at += bits[i++]) {
    layout.fields[i] = {kindOf(format.encoding, bits[i]), static_cast<uint8_t>(at / 32),
                        static_cast<uint8_t>(at % 32), static_cast<uint8_t>(bits[i])};
  }
  if (format.encoding == ir::Encoding::Srgb) layout.fields[3].kind = Kind::Unorm;
  if (format.encoding == ir::Encoding::Depth && format.channels == 2) {
    layout.fields[1].kind = Kind::Uint;
  }
  if (format.name.starts_with("bgra")) std::swap(layout.fields[0], layout.fields[2]);
  return layout;
}

float srgbToLinear(double code) {
  return static_cast<float>(linearFromSrgb(code / 255));
}

}  // namespace

const TexelLayout& layoutOf(ir::TextureFormat format) {
  static const std::vector<TexelLayout> kLayouts = [] {
    std::vector<TexelLayout> layouts(ir::textureFormats().size());
    std::ranges::transform(ir::textureFormats(), layouts.begin(), layOut);
    return layouts;
  }();
  return kLayouts[static_cast<size_t>(format)];
}

const SrgbTables& srgbTables() {
  static const SrgbTables kTables = [] {
    SrgbTables tables{};
    for (uint32_t code = 0; code < 256; ++code) {
      tables.linear[code] = srgbToLinear(code);
      tables.nextCodeFrom[code] = srgbToLinear(code + 0.5);
    }
    int32_t code = 0;
    for (uint32_t cell = 0; cell <= SrgbTables::kCells; ++cell) {
      if (static_cast<float>(cell) / SrgbTables::kCells >= tables.nextCodeFrom[code]) ++code;
      tables.codeAtCell[cell] = code;
    }
    return tables;
  }();
  return kTables;
}

}  // namespace matiz::sim
