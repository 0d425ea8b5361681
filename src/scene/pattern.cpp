// Texels are copied from a palette that is encoded once, so that one fast loop serves every format.

#include "scene/pattern.hpp"

#include <cmath>
#include <cstring>
#include <numbers>

#include "frame/formats.hpp"

namespace matiz::scene {
namespace {

constexpr uint32_t kPaletteSize = 1U << 14;

double wave(double turns) {
  return 0.5 + (0.5 * std::sin(2 * std::numbers::pi * turns));
}

/// Random colours for noise; otherwise a closed curve through colour space.
frame::Image makePalette(const Pattern& pattern, Random& random) {
  const double scale = frame::holdsIntegers(ir::info(pattern.format)) ? 127 : 1;
  const frame::Texel phases{random.fraction(), random.fraction(), random.fraction(),
                            random.fraction()};
  frame::Image palette = frame::Image::blank(pattern.format, {kPaletteSize});
  for (uint32_t i = 0; i < kPaletteSize; ++i) {
    frame::Texel texel;
    for (size_t c = 0; c < texel.size(); ++c) {
      const double turns = (c == 1 ? 2.0 : 1.0) * i / kPaletteSize;
      texel[c] = scale * (pattern.kind == Pattern::Kind::Noise ? random.fraction()
                                                               : wave(turns + phases[c]));
    }
    palette.set(i, 0, 0, texel);
  }
  return palette;
}

/// For each texel along a side, how far it moves along the palette: there and back once.
std::vector<uint32_t> makeSwell(uint32_t side, Random& random) {
  const double phase = random.fraction();
  std::vector<uint32_t> swell(side);
  for (uint32_t i = 0; i < side; ++i) {
    swell[i] = static_cast<uint32_t>(0.5 * kPaletteSize * wave(phase + ((i + 0.5) / side)));
  }
  return swell;
}

template <class Choose>
void fill(frame::Image& image, const frame::Image& palette, Choose choose) {
  const size_t bytes = ir::info(image.format).bytes;
  const std::byte* colours = palette.bytes.data();
  std::byte* texel = image.bytes.data();
  for (uint32_t z = 0; z < image.size.depth; ++z) {
    for (uint32_t y = 0; y < image.size.height; ++y) {
      for (uint32_t x = 0; x < image.size.width; ++x, texel += bytes) {
        std::memcpy(texel, colours + (choose(x, y, z) % kPaletteSize * bytes), bytes);
      }
    }
  }
}

}  // namespace

uint64_t seedOf(std::string_view name) {
  uint64_t seed = 0;
  for (const char c : name) seed = Random(seed + static_cast<unsigned char>(c)).next();
  return seed;
}

frame::Image makeImage(const Pattern& pattern, uint64_t seed) {
  Random random(seed);
  const frame::Image palette = makePalette(pattern, random);
  frame::Image image = frame::Image::blank(pattern.format, pattern.size);
  if (pattern.kind == Pattern::Kind::Noise) {
    fill(image, palette, [random](uint32_t, uint32_t, uint32_t) mutable { return random.next(); });
    return image;
  }
  const std::vector<uint32_t> across = makeSwell(pattern.size.width, random);
  const std::vector<uint32_t> down = makeSwell(pattern.size.height, random);
  const std::vector<uint32_t> deep = makeSwell(pattern.size.depth, random);
  fill(image, palette,
       [&](uint32_t x, uint32_t y, uint32_t z) { return across[x] + down[y] + deep[z]; });
  return image;
}

}  // namespace matiz::scene
