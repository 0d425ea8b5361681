#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/quantities.hpp"

/// The limits on assets. Each is checked from headers and counts, before memory is set aside.
namespace matiz::limits {

/// Of all textures and buffers of a frame, mip levels aside. kResourceBytes is that of each.
constexpr uint64_t kFrameBytes = uint64_t{16} << 30;
/// In a glTF file, a file of uniforms, or a capture's manifest.
constexpr size_t kJsonValues = size_t{1} << 24;

// Of one model, as it is stored.
constexpr uint64_t kVertices = 100'000'000;
constexpr uint64_t kTriangles = 100'000'000;
/// Of a glTF file's buffers, and of all that is decoded from them.
constexpr uint64_t kModelBytes = uint64_t{8} << 30;
// Of a model or of the meshes of a pass, as they are drawn.
constexpr uint64_t kInstances = uint64_t{1} << 20;
constexpr uint64_t kDrawnTriangles = 4'000'000'000;

constexpr size_t kSceneFileBytes = size_t{16} << 20;
/// Of each kind in a scene file: passes, textures, buffers, cameras, views and adjustments.
constexpr size_t kSceneItems = 1024;
constexpr uint32_t kWarmUpFrames = 10'000;
/// Of a target, to the screen.
constexpr double kTargetScale = 8;

constexpr uint64_t kCaptureMembers = 65'535;
/// Of its members once they are inflated, and likewise of its textures, buffers and uploads.
constexpr uint64_t kCaptureBytes = uint64_t{4} << 30;
constexpr size_t kManifestBytes = size_t{32} << 20;
/// Dispatches too. Other commands count as a fraction of one.
constexpr uint64_t kCaptureDraws = 500'000;

inline void checkCount(uint64_t count, uint64_t most, std::string_view things) {
  if (count <= most) return;
  throw inputError("it has more than {} {}, which is the limit", grouped(most), things);
}

inline void checkBytes(uint64_t bytes, uint64_t most, std::string_view subject) {
  if (bytes <= most) return;
  throw inputError("{} would take {} MiB, and the limit is {} MiB", subject,
                   grouped(((bytes - 1) >> 20) + 1), grouped(most >> 20));
}

}  // namespace matiz::limits
