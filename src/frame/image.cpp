#include "frame/image.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "base/parallel.hpp"

namespace matiz::frame {
namespace {

/// Decoded texels are large, so they are handled in runs that stay in the first-level cache.
constexpr size_t kRunTexels = 256;
using Run = std::array<Texel, kRunTexels>;
/// Enough work to be worth a thread.
constexpr size_t kJobTexels = size_t{1} << 16;

/// Calls `visit(first, count)` over `total` items, in parallel and in no order.
template <class Visit>
void forEachJob(size_t total, size_t perJob, const Visit& visit) {
  parallelFor((total + perJob - 1) / perJob,
              [&](size_t job) { visit(job * perJob, std::min(perJob, total - (job * perJob))); });
}

template <class Visit>
void forEachRun(size_t texels, const Visit& visit) {
  forEachJob(texels, kJobTexels, [&](size_t first, size_t count) {
    for (size_t done = 0; done < count; done += kRunTexels) {
      visit(first + done, std::min(kRunTexels, count - done));
    }
  });
}

size_t offsetOf(ir::TextureFormat format, Extent size, uint32_t x, uint32_t y, uint32_t z) {
  return ((((size_t{z} * size.height) + y) * size.width) + x) * ir::info(format).bytes;
}

/// Along one axis, the texels of a level that texel `i` of the next covers: two, but one where
/// the axis does not shrink and three at the end of an odd one.
struct Covered {
  Covered(uint32_t i, uint32_t from, uint32_t to)
      : begin(from == to ? i : 2 * i), end(i + 1 == to ? from : begin + (from == to ? 1 : 2)) {}

  uint32_t count() const { return end - begin; }

  uint32_t begin;
  uint32_t end;
};

void addRow(std::span<const Texel> row, double weight, std::span<Texel> sums) {
  for (uint32_t x = 0; x < sums.size(); ++x) {
    const Covered columns(x, row.size(), sums.size());
    const double share = weight / columns.count();
    for (uint32_t column = columns.begin; column < columns.end; ++column) {
      for (size_t channel = 0; channel < 4; ++channel) {
        sums[x][channel] += row[column][channel] * share;
      }
    }
  }
}

bool agree(const Texel& a, const Texel& b, double tolerance) {
  return std::equal(a.begin(), a.end(), b.begin(), [&](double x, double y) {
    if (x == y || (std::isnan(x) && std::isnan(y))) return true;
    // Or else two 8-bit values just the tolerance apart would agree by the luck of rounding.
    constexpr double kSlack = 1 + 1e-9;
    return std::abs(x - y) / std::max({1.0, std::abs(x), std::abs(y)}) <= tolerance * kSlack;
  });
}

}  // namespace

Image Image::blank(ir::TextureFormat format, Extent size) {
  return {format, size, Bytes(size.texels() * ir::info(format).bytes)};
}

Texel Image::at(uint32_t x, uint32_t y, uint32_t z) const {
  return decodeTexel(format, &bytes[offsetOf(format, size, x, y, z)]);
}

void Image::set(uint32_t x, uint32_t y, uint32_t z, const Texel& texel) {
  encodeTexel(format, texel, &bytes[offsetOf(format, size, x, y, z)]);
}

Bytes convertTexels(std::span<const std::byte> bytes, ir::TextureFormat from,
                    ir::TextureFormat to) {
  if (from == to) return {bytes.begin(), bytes.end()};
  const size_t fromBytes = ir::info(from).bytes;
  const size_t toBytes = ir::info(to).bytes;
  Bytes converted(bytes.size() / fromBytes * toBytes);
  forEachRun(bytes.size() / fromBytes, [&](size_t first, size_t count) {
    Run run;
    decodeTexels(from, &bytes[first * fromBytes], {run.data(), count});
    encodeTexels(to, {run.data(), count}, &converted[first * toBytes]);
  });
  return converted;
}

Image nextLevel(ir::TextureFormat format, ir::Dimension dimension, Extent size,
                std::span<const std::byte> bytes) {
  const Extent half = Texture{.dimension = dimension, .size = size}.levelSize(1);
  Image next = Image::blank(format, half);
  const auto filterRows = [&](size_t first, size_t count) {
    std::vector<Texel> row(size.width);
    std::vector<Texel> sums;
    for (size_t i = first; i < first + count; ++i) {
      const auto y = static_cast<uint32_t>(i % half.height);
      const auto z = static_cast<uint32_t>(i / half.height);
      const Covered rows(y, size.height, half.height);
      const Covered slices(z, size.depth, half.depth);
      sums.assign(half.width, {});
      for (uint32_t fromZ = slices.begin; fromZ < slices.end; ++fromZ) {
        for (uint32_t fromY = rows.begin; fromY < rows.end; ++fromY) {
          decodeTexels(format, &bytes[offsetOf(format, size, 0, fromY, fromZ)], row);
          addRow(row, 1.0 / (rows.count() * slices.count()), sums);
        }
      }
      encodeTexels(format, sums, &next.bytes[offsetOf(format, half, 0, y, z)]);
    }
  };
  forEachJob(size_t{half.height} * half.depth, (kJobTexels / half.width) + 1, filterRows);
  return next;
}

Texture makeTexture(std::string name, Image image, ir::Dimension dimension, bool mipmapped) {
  Texture texture{.name = std::move(name),
                  .format = image.format,
                  .dimension = dimension,
                  .size = image.size,
                  .contents = {share(std::move(image.bytes))}};
  if (mipmapped) texture.levels = texture.mostLevels();
  for (uint32_t level = 0; level + 1 < texture.levels; ++level) {
    const Bytes& last = *texture.contents.back();
    texture.contents.push_back(
        share(nextLevel(texture.format, dimension, texture.levelSize(level), last).bytes));
  }
  return texture;
}

double matchingShare(const Image& a, const Image& b, double tolerance) {
  if (a.size != b.size) return 0;
  std::atomic<size_t> matching = 0;
  forEachRun(a.size.texels(), [&](size_t first, size_t count) {
    Run ofA;
    Run ofB;
    decodeTexels(a.format, &a.bytes[first * ir::info(a.format).bytes], {ofA.data(), count});
    decodeTexels(b.format, &b.bytes[first * ir::info(b.format).bytes], {ofB.data(), count});
    size_t inRun = 0;
    for (size_t i = 0; i < count; ++i) inRun += agree(ofA[i], ofB[i], tolerance) ? 1 : 0;
    matching += inRun;
  });
  return static_cast<double>(matching) / static_cast<double>(a.size.texels());
}

}  // namespace matiz::frame
