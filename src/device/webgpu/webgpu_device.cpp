#include "device/webgpu/webgpu_device.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "device/webgpu/timer.hpp"
#include "frame/validate.hpp"

namespace matiz::device::webgpu {
namespace {

std::vector<Pipeline*> unbuilt(const std::vector<FramePipelines>& frames) {
  std::vector<Pipeline*> found;
  for (const FramePipelines& steps : frames) {
    for (const auto& calls : steps) {
      for (const std::shared_ptr<Pipeline>& pipeline : calls) {
        if (!pipeline->isBuilt() && std::count(found.begin(), found.end(), pipeline.get()) == 0) {
          found.push_back(pipeline.get());
        }
      }
    }
  }
  return found;
}

class WebGpuDevice final : public Device {
 public:
  WebGpuDevice(WGPUAdapter adapter, DeviceInfo info) : context_(adapter, std::move(info)) {}

  const DeviceInfo& info() const override { return context_.info(); }

  std::vector<std::unique_ptr<LoadedFrame>> loadAll(std::span<const frame::Frame> frames) override {
    for (const frame::Frame& frame : frames) frame::validate(frame);
    const std::vector<FramePipelines> pipelines = pipelines_.plan(frames);

    // One job uploads while the others compile.
    const std::vector<Pipeline*> toBuild = unbuilt(pipelines);
    std::vector<Resources> resources;
    parallelFor(1 + toBuild.size(), [&](size_t job) {
      if (job > 0) return build(context_, *toBuild[job - 1]);
      for (const frame::Frame& frame : frames) resources.emplace_back(context_, uploads_, frame);
    });

    std::vector<std::unique_ptr<LoadedFrame>> loaded;
    loaded.reserve(frames.size());
    for (size_t i = 0; i < frames.size(); ++i) {
      loaded.push_back(std::make_unique<WebGpuFrame>(context_, frames[i], std::move(resources[i]),
                                                     pipelines[i]));
    }
    context_.waitFor(context_.flush());
    return loaded;
  }

  TimedRun time(std::span<LoadedFrame* const> frames) override {
    std::vector<const WebGpuFrame*> own;
    for (const LoadedFrame* frame : frames)
      own.push_back(&dynamic_cast<const WebGpuFrame&>(*frame));
    return timer_.time(own);
  }

 private:
  Context context_;
  Uploads uploads_{context_};
  PipelineCache pipelines_{context_.info()};
  Timer timer_{context_};
};

}  // namespace

std::unique_ptr<Device> openAdapter(WGPUAdapter adapter, DeviceInfo info) {
  return std::make_unique<WebGpuDevice>(adapter, std::move(info));
}

}  // namespace matiz::device::webgpu
