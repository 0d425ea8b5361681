#include "sim/raster/attributes.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <type_traits>

#include "base/half.hpp"

namespace matiz::sim {
namespace {

template <class Stored, class Decode>
void fetchAs(const std::byte* bytes, std::span<const Word> offsets, Word* lanes,
             const Decode& decode) {
  for (const Word offset : offsets) {
    Stored stored = 0;
    if (offset != kNoOffset) std::memcpy(&stored, bytes + offset, sizeof stored);
    *lanes++ = decode(stored);
  }
}

template <class Unsigned>
void fetchNarrow(ir::Encoding encoding, const std::byte* bytes, std::span<const Word> offsets,
                 Word* lanes) {
  using Signed = std::make_signed_t<Unsigned>;
  const auto widen = [](auto stored) { return static_cast<Word>(int32_t{stored}); };
  const auto normalize = [](auto stored) {
    const float most = std::numeric_limits<decltype(stored)>::max();
    return std::bit_cast<Word>(std::max(static_cast<float>(stored) / most, -1.0F));
  };
  switch (encoding) {
    case ir::Encoding::Uint: return fetchAs<Unsigned>(bytes, offsets, lanes, widen);
    case ir::Encoding::Sint: return fetchAs<Signed>(bytes, offsets, lanes, widen);
    case ir::Encoding::Unorm: return fetchAs<Unsigned>(bytes, offsets, lanes, normalize);
    case ir::Encoding::Snorm: return fetchAs<Signed>(bytes, offsets, lanes, normalize);
    default:
      return fetchAs<Unsigned>(bytes, offsets, lanes, [](uint16_t half) {
        return std::bit_cast<Word>(static_cast<float>(fromHalf(half)));
      });
  }
}

}  // namespace

void fetchAttribute(const frame::VertexFormat& format, const std::byte* bytes,
                    std::span<const Word> offsets, const std::array<Word*, 4>& components) {
  const bool isInteger =
      format.encoding == ir::Encoding::Uint || format.encoding == ir::Encoding::Sint;
  const Word one = isInteger ? 1 : std::bit_cast<Word>(1.0F);
  for (uint32_t i = 0; i < components.size(); ++i) {
    Word* lanes = components[i];
    if (lanes == nullptr) continue;
    if (i >= format.components || bytes == nullptr) {
      std::fill_n(lanes, offsets.size(), i == 3 && format.components < 4 ? one : 0);
    } else if (format.bytesPerComponent == 4) {
      fetchAs<Word>(bytes + (i * 4), offsets, lanes, [](Word stored) { return stored; });
    } else if (format.bytesPerComponent == 2) {
      fetchNarrow<uint16_t>(format.encoding, bytes + (i * 2), offsets, lanes);
    } else {
      fetchNarrow<uint8_t>(format.encoding, bytes + i, offsets, lanes);
    }
  }
}

}  // namespace matiz::sim
