#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace matiz::sim {

/// How quads fill a wave.
enum class WaveFill : uint8_t {
  /// With the next quads of one draw and screen tile, whichever triangles they belong to.
  Packed,
  /// With the quads of one triangle only.
  PerTriangle,
};

/// The most that a GPU does. A multiply-add is two operations.
struct Rates {
  double flopsPerSecond = 0;
  double bytesPerSecond = 0;

  /// Operations a byte at which arithmetic and memory take equally long.
  double balance() const { return flopsPerSecond / bytesPerSecond; }
};

/// The figures of a GPU that the counts and the traffic model depend on. The defaults are those of
/// the desktop profile.
struct DeviceProfile {
  std::string name = "desktop";
  uint32_t waveLanes = 32;  ///< A power of two from 4 to 128.
  WaveFill waveFill = WaveFill::Packed;
  uint32_t vertexCacheSize = 32;
  /// Whether a shader that may discard is depth-tested only after it has run.
  bool discardDelaysDepth = false;

  uint32_t cacheLineBytes = 64;
  uint64_t cacheBytes = uint64_t{4} << 20;
  Rates rates{.flopsPerSecond = 20e12, .bytesPerSecond = 500e9};
  /// Of compute passes, where they differ.
  std::optional<Rates> computeRates;
  /// On-chip memory for one tile's attachments. It is 0 where the GPU does not render by tiles.
  uint32_t tileBytes = 0;
};

/// A phone's GPU that renders by tiles.
inline DeviceProfile phoneProfile() {
  return {.name = "phone",
          .waveLanes = 16,
          .discardDelaysDepth = true,
          .cacheBytes = uint64_t{1} << 20,
          .rates = {.flopsPerSecond = 1.5e12, .bytesPerSecond = 50e9},
          .tileBytes = 16 << 10};
}

}  // namespace matiz::sim
