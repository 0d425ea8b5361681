#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "frame/resources.hpp"
#include "sim/memory/zeroed.hpp"

namespace matiz::sim {

/// The cache lines of one buffer or mip level that one thread has touched. As on a GPU, a line of a
/// texture is a block of texels, as square as it can be.
struct LineSet {
  /// A stamp is the last unit that touched the line, above this many bits for footprints.
  static constexpr uint32_t kFootprintBits = 4;

  LineSet(frame::Extent size, uint32_t texelBytes, uint32_t cacheLineBytes)
      : lineBytes(std::max(texelBytes, cacheLineBytes)) {
    const uint32_t shift = std::countr_zero(lineBytes / texelBytes);
    shiftY = size.height == 1 ? 0 : shift / 2;
    shiftX = shift - shiftY;
    wide = size.width == 0 ? 0 : ((size.width - 1) >> shiftX) + 1;
    high = ((size.height - 1) >> shiftY) + 1;
    count = wide * high * size.depth;
    stamps = allocateZeroed<uint32_t>(count);
  }

  uint32_t lineOf(uint32_t x, uint32_t y, uint32_t z) const {
    return (((z * high) + (y >> shiftY)) * wide) + (x >> shiftX);
  }

  void mark(uint32_t line) {
    uint32_t& last = stamps[line];
    if (last >= stamp) return;
    if (last == 0) touched.push_back(line);
    last = stamp;
    ++fetches;
    units += countedStamp != stamp ? 1 : 0;
    countedStamp = stamp;
  }

  uint32_t lineBytes;
  uint32_t shiftX;
  uint32_t shiftY;
  uint32_t wide;
  uint32_t high;
  uint32_t count;

  uint32_t stamp = 0;  ///< Of the unit at work.
  uint32_t countedStamp = 0;
  /// For each line. The low bits note which of the four shapes of a bilinear footprint that start
  /// in it this unit has already marked, so that a repeat costs one look-up instead of four.
  Zeroed<uint32_t> stamps;

  std::vector<uint32_t> touched;
  uint64_t fetches = 0;  ///< Distinct lines of each unit, summed.
  uint64_t units = 0;    ///< That touched any.
};

}  // namespace matiz::sim
