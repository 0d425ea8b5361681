#pragma once

#include <optional>
#include <string>
#include <vector>

#include "study/profile.hpp"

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

struct MsaaPass {
  std::string name;
  std::vector<AttachmentMemory> attachments;
  BySamples<uint64_t> memoryBytes;  ///< Of the attachments, less the resolve targets.
  uint64_t resolveBytes = 0;
  BySamples<Estimate> ms;
};

struct MsaaStudy {
  enum class Advice : uint8_t { Use, Weigh, Avoid, DoesNotFit };

  std::vector<MsaaPass> passes;
  BySamples<uint64_t> totalBytes;  ///< Each attachment once, with the resolve targets.
  std::optional<uint64_t> memoryBudget;
  BySamples<Estimate> frameMs;
  Advice advice = Advice::Use;
};

/// The memory alone, which needs no device. The two frames have the same passes.
MsaaStudy msaaMemory(const BySamples<frame::Frame>& frames);

MsaaStudy msaa(device::Device& device, const BySamples<frame::Frame>& frames,
               std::optional<uint64_t> memoryBudget, const Options& options = {});

}  // namespace matiz::study
