#include "device/webgpu/context.hpp"

#include <utility>
#include <vector>

#include "base/error.hpp"

namespace matiz::device::webgpu {
namespace {

/// Error scopes belong to the whole device, so threads would take each other's errors. Outside a
/// scope, wgpu-native reports an error at once and on the thread that caused it.
thread_local std::optional<std::string> firstRefusal;

void onRefusal(const WGPUDevice*, WGPUErrorType, WGPUStringView message, void*, void*) {
  if (!firstRefusal) firstRefusal = toString(message);
}

std::vector<WGPUFeatureName> usefulFeatures(WGPUAdapter adapter) {
  std::vector<WGPUFeatureName> features{
      WGPUFeatureName_TimestampQuery,
      WGPUFeatureName_Float32Filterable,
      WGPUFeatureName_ShaderF16,
      WGPUFeatureName_Depth32FloatStencil8,
      WGPUFeatureName_IndirectFirstInstance,
      WGPUFeatureName_RG11B10UfloatRenderable,
      WGPUFeatureName_BGRA8UnormStorage,
      // For blending 32-bit floats, and for reading storage textures.
      static_cast<WGPUFeatureName>(WGPUNativeFeature_TextureAdapterSpecificFormatFeatures),
      // A loop probe reports from the vertex stage too.
      static_cast<WGPUFeatureName>(WGPUNativeFeature_VertexWritableStorage),
      static_cast<WGPUFeatureName>(WGPUNativeFeature_PipelineStatisticsQuery),
  };
  std::erase_if(features,
                [&](WGPUFeatureName f) { return wgpuAdapterHasFeature(adapter, f) == 0; });
  return features;
}

std::string trimmed(std::string message) {
  message.erase(message.find_last_not_of(" \n") + 1);
  return message;
}

}  // namespace

Context::Context(WGPUAdapter adapter, DeviceInfo info) : info_(std::move(info)) {
  wgpuAdapterGetLimits(adapter, &limits_);
  const std::vector<WGPUFeatureName> features = usefulFeatures(adapter);
  const auto onLoss = [](const WGPUDevice*, WGPUDeviceLostReason, WGPUStringView message,
                         void* self,
                         void*) { static_cast<Context*>(self)->lose(toString(message)); };
  const WGPUDeviceDescriptor descriptor{
      .requiredFeatureCount = features.size(),
      .requiredFeatures = features.data(),
      .requiredLimits = &limits_,
      .deviceLostCallbackInfo = {.mode = WGPUCallbackMode_AllowSpontaneous,
                                 .callback = onLoss,
                                 .userdata1 = this},
      .uncapturedErrorCallbackInfo = {.callback = onRefusal}};

  // wgpu-native answers before it returns.
  const auto onAnswer = [](WGPURequestDeviceStatus, WGPUDevice device, WGPUStringView message,
                           void* owner, void* why) {
    static_cast<LogicalDevice*>(owner)->reset(device);
    *static_cast<std::string*>(why) = toString(message);
  };
  std::string why;
  wgpuAdapterRequestDevice(adapter, &descriptor,
                           {nullptr, WGPUCallbackMode_AllowSpontaneous, onAnswer, &device_, &why});
  if (!device_) throw deviceError("cannot open {}: {}", info_.name, trimmed(why));
  queue_.reset(wgpuDeviceGetQueue(device()));
}

void Context::lose(std::string reason) {
  const std::lock_guard lock(lossMutex_);
  if (!loss_) loss_ = trimmed(std::move(reason));
}

void Context::check(std::string_view doing) const {
  const std::optional<std::string> refusal = std::exchange(firstRefusal, std::nullopt);
  const std::lock_guard lock(lossMutex_);
  if (loss_) {
    throw Error(Error::Kind::Device, fmt::format("{} was lost: {}", info_.name, *loss_), {},
                {{"a driver resets a GPU that stays busy for seconds; try a smaller --size"}});
  }
  if (refusal) throw deviceError("{} could not {}: {}", info_.name, doing, trimmed(*refusal));
}

Buffer Context::createBuffer(std::string_view name, uint64_t size, WGPUBufferUsage usage) const {
  const WGPUBufferDescriptor descriptor{.label = toWgpu(name), .usage = usage, .size = size};
  Buffer buffer(wgpuDeviceCreateBuffer(device(), &descriptor));
  check(fmt::format("create buffer '{}'", name));
  return buffer;
}

ShaderModule Context::compile(std::string_view wgsl) const {
  const WGPUShaderSourceWGSL source{{.sType = WGPUSType_ShaderSourceWGSL}, toWgpu(wgsl)};
  const WGPUShaderModuleDescriptor descriptor{.nextInChain = &source.chain};
  ShaderModule module(wgpuDeviceCreateShaderModule(device(), &descriptor));
  check("compile a shader");
  return module;
}

CommandBuffer Context::record(const std::function<void(WGPUCommandEncoder)>& encode) const {
  const CommandEncoder encoder(wgpuDeviceCreateCommandEncoder(device(), nullptr));
  encode(encoder.get());
  CommandBuffer commands(wgpuCommandEncoderFinish(encoder.get(), nullptr));
  check("record its commands");
  return commands;
}

WGPUSubmissionIndex Context::submit(const CommandBuffer& commands) const {
  check("take a submission");
  WGPUCommandBuffer raw = commands.get();
  return wgpuQueueSubmitForIndex(queue(), 1, &raw);
}

WGPUSubmissionIndex Context::flush() const {
  check("take an upload");
  return wgpuQueueSubmitForIndex(queue(), 0, nullptr);
}

void Context::waitFor(WGPUSubmissionIndex submission) const {
  wgpuDevicePoll(device(), 1, &submission);
  check("finish its work");
}

void Context::waitForAll() const {
  wgpuDevicePoll(device(), 1, nullptr);
  check("finish its work");
}

void Context::download(uint64_t size,
                       const std::function<void(WGPUCommandEncoder, WGPUBuffer)>& fill,
                       const std::function<void(std::span<const std::byte>)>& use) const {
  const Buffer staging =
      createBuffer("download", size, WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst);
  submit(record([&](WGPUCommandEncoder encoder) { fill(encoder, staging.get()); }));

  const auto onMapped = [](WGPUMapAsyncStatus status, WGPUStringView message, void*, void*) {
    if (status != WGPUMapAsyncStatus_Success) onRefusal({}, WGPUErrorType_Unknown, message, {}, {});
  };
  wgpuBufferMapAsync(staging.get(), WGPUMapMode_Read, 0, size,
                     {.mode = WGPUCallbackMode_AllowSpontaneous, .callback = onMapped});
  waitForAll();
  use({static_cast<const std::byte*>(wgpuBufferGetConstMappedRange(staging.get(), 0, size)), size});
  wgpuBufferUnmap(staging.get());
}

}  // namespace matiz::device::webgpu
