#pragma once

#include <span>
#include <vector>

#include "device/webgpu/webgpu_frame.hpp"

namespace matiz::device::webgpu {

/// Does the work of Device::time, and keeps its query sets for the next call.
class Timer {
 public:
  explicit Timer(const Context& context) : context_(context) {}

  TimedRun time(std::span<const WebGpuFrame* const> frames);

 private:
  std::vector<QueryPair> reserve(size_t passes);
  double runAll(std::span<const WebGpuFrame* const> frames,
                std::span<const QueryPair> queries) const;
  std::vector<Timestamps> readTimestamps(size_t passes) const;

  const Context& context_;
  std::vector<QuerySet> sets_;
};

}  // namespace matiz::device::webgpu
