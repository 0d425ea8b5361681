#include "sim/memory/texels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/memory/kernels/texels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "sim/memory/kernels/codec-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace matiz::sim::HWY_NAMESPACE {
namespace {

using TexelWords = Ints[4];
constexpr hn::Rebind<uint8_t, decltype(kI)> kBytes;
constexpr hn::Rebind<uint16_t, decltype(kI)> kShorts;

HWY_INLINE void loadTexelWords(const std::byte* from, uint32_t bytes, TexelWords& words) {
  const auto* whole = reinterpret_cast<const int32_t*>(from);
  if (bytes == 4) {
    words[0] = LoadU(kI, whole);
  } else if (bytes == 8) {
    LoadInterleaved2(kI, whole, words[0], words[1]);
  } else if (bytes == 16) {
    LoadInterleaved4(kI, whole, words[0], words[1], words[2], words[3]);
  } else if (bytes == 2) {
    words[0] = PromoteTo(kI, LoadU(kShorts, reinterpret_cast<const uint16_t*>(from)));
  } else {
    words[0] = PromoteTo(kI, LoadU(kBytes, reinterpret_cast<const uint8_t*>(from)));
  }
}

HWY_INLINE void storeTexelWords(const TexelWords& words, uint32_t bytes, std::byte* to) {
  auto* whole = reinterpret_cast<int32_t*>(to);
  if (bytes == 4) {
    StoreU(words[0], kI, whole);
  } else if (bytes == 8) {
    StoreInterleaved2(words[0], words[1], kI, whole);
  } else if (bytes == 16) {
    StoreInterleaved4(words[0], words[1], words[2], words[3], kI, whole);
  } else if (bytes == 2) {
    StoreU(DemoteTo(kShorts, words[0]), kShorts, reinterpret_cast<uint16_t*>(to));
  } else {
    StoreU(DemoteTo(kBytes, words[0]), kBytes, reinterpret_cast<uint8_t*>(to));
  }
}

}  // namespace

void unpackKernel(const TexelLayout& layout, const std::byte* texels, uint32_t count,
                  const std::array<Word*, 4>& channels) {
  for (size_t i = 0; i < count; i += kWidth) {
    TexelWords words = {Zero(kI), Zero(kI), Zero(kI), Zero(kI)};
    loadTexelWords(texels + (i * layout.bytes), layout.bytes, words);
    for (uint32_t c = 0; c < 4; ++c) {
      const Field& field = layout.fields[c];
      if (channels[c] == nullptr) continue;
      const bool isAbsent = field.kind == Field::Kind::Absent;
      storeWords(decode(field, isAbsent ? ints(layout.absent(c)) : words[field.word]),
                 channels[c] + i);
    }
  }
}

void packKernel(const TexelLayout& layout, const std::array<const Word*, 4>& channels,
                uint32_t count, std::byte* texels) {
  for (size_t i = 0; i < count; i += kWidth) {
    TexelWords words = {Zero(kI), Zero(kI), Zero(kI), Zero(kI)};
    for (uint32_t c = 0; c < 4; ++c) {
      const Field& field = layout.fields[c];
      if (channels[c] == nullptr || field.kind == Field::Kind::Absent) continue;
      const Ints bits = And(encode(field, loadFloats(channels[c] + i)), ints(field.mask()));
      words[field.word] = Or(words[field.word], ShiftLeftSame(bits, field.shift));
    }
    storeTexelWords(words, layout.bytes, texels + (i * layout.bytes));
  }
}

}  // namespace matiz::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace matiz::sim {

HWY_EXPORT(unpackKernel);
HWY_EXPORT(packKernel);

void unpackTexels(ir::TextureFormat format, const std::byte* texels, uint32_t count,
                  const std::array<Word*, 4>& channels) {
  HWY_DYNAMIC_DISPATCH(unpackKernel)(layoutOf(format), texels, count, channels);
}

void packTexels(ir::TextureFormat format, const std::array<const Word*, 4>& channels,
                uint32_t count, std::byte* texels) {
  HWY_DYNAMIC_DISPATCH(packKernel)(layoutOf(format), channels, count, texels);
}

}  // namespace matiz::sim
#endif
