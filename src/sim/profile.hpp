#pragma once

#include <cstdint>
#include <string>

namespace matiz::sim {

/// How quads fill a wave.
enum class WaveFill : uint8_t {
  /// With the next quads of one draw and screen tile, whichever triangles they belong to.
  Packed,
  /// With the quads of one triangle only.
  PerTriangle,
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
  double bytesPerSecond = 500e9;
  double flopsPerSecond = 20e12;
  /// On-chip memory for one tile's attachments. It is 0 where the GPU does not render by tiles.
  uint32_t tileBytes = 0;
};

}  // namespace matiz::sim
