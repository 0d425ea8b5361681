#include "device/webgpu/timer.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>
#include <utility>

namespace matiz::device::webgpu {
namespace {

constexpr uint32_t kQueriesPerSet = 4096;  // WebGPU's limit.
constexpr uint32_t kPassesPerSet = kQueriesPerSet / 2;

/// Frames that are recorded together. One batch is always queued while the next is recorded, so
/// the device does not idle, and memory stays bounded however many frames there are.
constexpr size_t kFramesPerBatch = 32;

/// A double would drop the low bits of a clock that counts from 1970, so the whole part of the
/// period multiplies exactly.
uint64_t toNanoseconds(uint64_t ticks, double period) {
  const double whole = std::floor(period);
  return (ticks * static_cast<uint64_t>(whole)) +
         static_cast<uint64_t>(static_cast<long double>(ticks) * (period - whole));
}

}  // namespace

TimedRun Timer::time(std::span<const WebGpuFrame* const> frames) {
  size_t passes = 0;
  for (const WebGpuFrame* frame : frames) passes += frame->passCount();
  const bool isTimed = context_.info().hasTimestamps && passes > 0;

  TimedRun run{.wallMs = runAll(frames, reserve(isTimed ? passes : 0))};
  const std::vector<Timestamps> all =
      isTimed ? readTimestamps(passes) : std::vector<Timestamps>(passes);
  const Timestamps* next = all.data();
  for (const WebGpuFrame* frame : frames) {
    run.frames.emplace_back(next, next + frame->passCount());
    next += frame->passCount();
  }
  return run;
}

std::vector<QueryPair> Timer::reserve(size_t passes) {
  while (sets_.size() * kPassesPerSet < passes) {
    const WGPUQuerySetDescriptor descriptor{.type = WGPUQueryType_Timestamp,
                                            .count = kQueriesPerSet};
    QuerySet set(wgpuDeviceCreateQuerySet(context_.device(), &descriptor));
    context_.check("create timestamp queries");
    sets_.push_back(std::move(set));
  }
  std::vector<QueryPair> pairs(passes);
  for (size_t i = 0; i < passes; ++i) {
    pairs[i] = {sets_[i / kPassesPerSet].get(), static_cast<uint32_t>(i % kPassesPerSet) * 2};
  }
  return pairs;
}

/// On Vulkan, wgpu has each submission wait for the one before, so frames do not overlap.
double Timer::runAll(std::span<const WebGpuFrame* const> frames,
                     std::span<const QueryPair> queries) const {
  using Clock = std::chrono::steady_clock;
  Clock::time_point start = Clock::now();
  std::optional<WGPUSubmissionIndex> endOfBatch;
  for (size_t first = 0; first < frames.size(); first += kFramesPerBatch) {
    std::vector<CommandBuffer> commands;
    for (const WebGpuFrame* frame :
         frames.subspan(first, std::min(kFramesPerBatch, frames.size() - first))) {
      const size_t count = std::min(frame->passCount(), queries.size());
      frame->record(queries.first(count), commands);
      queries = queries.subspan(count);
    }
    if (first == 0) start = Clock::now();
    const std::optional<WGPUSubmissionIndex> endOfPrevious = endOfBatch;
    for (const CommandBuffer& next : commands) endOfBatch = context_.submit(next);
    if (endOfPrevious) context_.waitFor(*endOfPrevious);
  }
  context_.waitForAll();
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

std::vector<Timestamps> Timer::readTimestamps(size_t passes) const {
  const uint64_t size = passes * sizeof(Timestamps);
  const Buffer resolved = context_.createBuffer(
      "timestamps", size, WGPUBufferUsage_QueryResolve | WGPUBufferUsage_CopySrc);
  std::vector<Timestamps> timestamps(passes);
  context_.download(
      size,
      [&](WGPUCommandEncoder encoder, WGPUBuffer staging) {
        for (size_t first = 0; first < passes; first += kPassesPerSet) {
          const auto count = static_cast<uint32_t>(std::min<size_t>(kPassesPerSet, passes - first));
          wgpuCommandEncoderResolveQuerySet(encoder, sets_[first / kPassesPerSet].get(), 0,
                                            2 * count, resolved.get(), first * sizeof(Timestamps));
        }
        wgpuCommandEncoderCopyBufferToBuffer(encoder, resolved.get(), 0, staging, 0, size);
      },
      [&](std::span<const std::byte> ticks) {
        std::memcpy(timestamps.data(), ticks.data(), size);
      });

  const double period = wgpuQueueGetTimestampPeriod(context_.queue());
  for (Timestamps& pair : timestamps) {
    pair = {toNanoseconds(pair.begin, period), toNanoseconds(pair.end, period)};
  }
  return timestamps;
}

}  // namespace matiz::device::webgpu
