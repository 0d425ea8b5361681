#include "device/gles/gles_device.hpp"

#include <chrono>

#include "device/gles/gles_frame.hpp"
#include "frame/validate.hpp"

namespace matiz::device::gles {
namespace {

class GlesDevice final : public Device {
 public:
  explicit GlesDevice(std::shared_ptr<Context> context) : context_(std::move(context)) {}
  ~GlesDevice() override { context_->dispose(caches_); }

  const DeviceInfo& info() const override { return context_->info(); }

  std::vector<std::unique_ptr<LoadedFrame>> loadAll(std::span<const frame::Frame> frames) override {
    for (const frame::Frame& frame : frames) frame::validate(frame);
    const Context::Lock lock(*context_);
    const std::vector<FramePipelines> pipelines = caches_->pipelines.build(*context_, frames);
    std::vector<std::unique_ptr<LoadedFrame>> loaded;
    loaded.reserve(frames.size());
    for (size_t i = 0; i < frames.size(); ++i) {
      loaded.push_back(std::make_unique<GlesFrame>(*context_, *caches_, frames[i], pipelines[i]));
    }
    glFinish();
    return loaded;
  }

  TimedRun time(std::span<LoadedFrame* const> frames) override {
    const auto own = [](LoadedFrame* frame) -> auto& { return dynamic_cast<GlesFrame&>(*frame); };
    size_t passes = 0;
    for (LoadedFrame* frame : frames) passes += own(frame).passCount();

    const Context::Lock lock(*context_);
    Timer timer(*context_, passes);
    using Clock = std::chrono::steady_clock;
    const Clock::time_point start = Clock::now();
    for (LoadedFrame* frame : frames) own(frame).issue(&timer);
    glFinish();
    TimedRun run{.wallMs = std::chrono::duration<double, std::milli>(Clock::now() - start).count()};

    const std::vector<Timestamps> all = timer.results();
    context_->check("time the frames");
    const Timestamps* next = all.data();
    for (LoadedFrame* frame : frames) {
      run.frames.emplace_back(next, next + own(frame).passCount());
      next += own(frame).passCount();
    }
    return run;
  }

 private:
  std::shared_ptr<Context> context_;
  std::unique_ptr<Caches> caches_ = std::make_unique<Caches>();
};

}  // namespace

std::vector<Candidate> findDevices(Search search) {
  std::vector<Candidate> candidates;
  bool wantsSoftware = search == Search::All;
  for (std::unique_ptr<EglContext>& egl : EglContext::createAll(search)) {
    const auto context = std::make_shared<Context>(std::move(egl));
    // Mesa offers its software driver again for each GPU that it cannot drive.
    if (context->info().software && !std::exchange(wantsSoftware, false)) continue;
    candidates.push_back({.info = context->info(),
                          .open = [context] { return std::make_unique<GlesDevice>(context); }});
  }
  return candidates;
}

}  // namespace matiz::device::gles
