#pragma once

#include <optional>
#include <string>
#include <vector>

#include "device/device.hpp"
#include "study/options.hpp"
#include "study/statistics.hpp"

namespace matiz::study {

/// At one sample, and at four.
template <class T>
struct BySamples {
  T one{};
  T four{};
};

struct AttachmentMemory {
  std::string name;
  ir::TextureFormat format = ir::TextureFormat::RGBA8Unorm;
  BySamples<uint64_t> bytes;
  /// Its samples are written to memory, although they are resolved and nothing reads them.
  bool isStoredNeedlessly = false;
};

/// What the simulator finds at one number of samples.
struct SampleWork {
  uint64_t fragments = 0;
  uint64_t lanes = 0;  ///< With the helper lanes, which shading time follows.
  uint64_t edgePixels = 0;
  /// Modelled: what the attachments move under the desktop profile, and under the phone's.
  uint64_t desktopBytes = 0;
  uint64_t desktopResolveBytes = 0;  ///< Besides those.
  uint64_t tilerBytes = 0;
  frame::Extent tile;

  SampleWork& operator+=(const SampleWork& other);
};

struct MsaaPass {
  std::string name;
  std::vector<AttachmentMemory> attachments;
  BySamples<uint64_t> memoryBytes;  ///< Of the attachments, less the resolve targets.
  uint64_t resolveBytes = 0;
  BySamples<SampleWork> work;
  BySamples<Estimate> ms;
};

struct MsaaStudy {
  enum class Advice : uint8_t { Use, Weigh, Avoid, DoesNotFit };

  std::vector<MsaaPass> passes;
  BySamples<uint64_t> totalBytes;  ///< Each attachment once, with the resolve targets.
  std::optional<uint64_t> memoryBudget;
  BySamples<SampleWork> work;
  /// Why the simulator could not run the frame, which leaves all work at 0.
  std::string whyUncounted;
  BySamples<Estimate> frameMs;
  Advice advice = Advice::Use;
};

/// The memory alone, which needs no device. The two frames have the same passes.
MsaaStudy msaaMemory(const BySamples<frame::Frame>& frames);

/// The memory and the work, which need none either.
MsaaStudy msaaCounts(const BySamples<frame::Frame>& frames, const Options& options = {});

MsaaStudy msaa(device::Device& device, const BySamples<frame::Frame>& frames,
               std::optional<uint64_t> memoryBudget, const Options& options = {});

}  // namespace matiz::study
