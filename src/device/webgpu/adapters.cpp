#include "device/webgpu/adapters.hpp"

#include <cstdlib>

#include "device/webgpu/handles.hpp"
#include "device/webgpu/webgpu_device.hpp"

namespace matiz::device::webgpu {
namespace {

/// Mesa's layer for ordering devices asks Wayland for the display, which complains on standard
/// error where there is no session. Matiz orders the devices itself.
void keepMesaQuiet() {
#ifdef __linux__
  const char* session = std::getenv("XDG_RUNTIME_DIR");
  if (session == nullptr || session[0] != '/') setenv("NODEVICE_SELECT", "1", 0);
#endif
}

/// Loading the drivers is slow, so there is one for the life of the process.
WGPUInstance instance() {
  static WGPUInstance shared = [] {
    keepMesaQuiet();
    // Naming any flag turns off the defaults: validation layers, and hidden passes that check
    // indirect arguments.
    const WGPUInstanceExtras extras{
        .chain = {.sType = static_cast<WGPUSType>(WGPUSType_InstanceExtras)},
        .backends = WGPUInstanceBackend_Primary,
        .flags = WGPUInstanceFlag_DiscardHalLabels};
    const WGPUInstanceDescriptor descriptor{.nextInChain = &extras.chain};
    return wgpuCreateInstance(&descriptor);
  }();
  return shared;
}

std::string apiName(WGPUBackendType type) {
  switch (type) {
    case WGPUBackendType_Vulkan: return "Vulkan";
    case WGPUBackendType_Metal: return "Metal";
    case WGPUBackendType_D3D12: return "Direct3D 12";
    default: return "WebGPU";
  }
}

Candidate describe(Adapter owned) {
  const std::shared_ptr<WGPUAdapterImpl> adapter = std::move(owned);
  WGPUAdapterInfo about{};
  wgpuAdapterGetInfo(adapter.get(), &about);
  const auto has = [&](WGPUFeatureName feature) {
    return wgpuAdapterHasFeature(adapter.get(), feature) != 0;
  };

  const std::string name = toString(about.device);
  const DeviceInfo info{
      .name = name,
      .backend = Backend::WebGpu,
      .api = apiName(about.backendType),
      .driver = toString(about.description),
      .software = about.adapterType == WGPUAdapterType_CPU || isSoftwareName(name),
      .hasTimestamps = has(WGPUFeatureName_TimestampQuery),
      .filtersFloat32 = has(WGPUFeatureName_Float32Filterable)};
  const bool discrete = about.adapterType == WGPUAdapterType_DiscreteGPU;
  wgpuAdapterInfoFreeMembers(about);
  return {info, discrete, [adapter, info] { return openAdapter(adapter.get(), info); }};
}

}  // namespace

std::vector<Candidate> findAdapters(Search search) {
  if (instance() == nullptr) return {};
  const WGPUInstanceEnumerateAdapterOptions options{.backends = WGPUInstanceBackend_Primary};
  std::vector<WGPUAdapter> adapters(wgpuInstanceEnumerateAdapters(instance(), &options, nullptr));
  if (!adapters.empty()) wgpuInstanceEnumerateAdapters(instance(), &options, adapters.data());

  std::vector<Candidate> candidates;
  candidates.reserve(adapters.size());
  for (WGPUAdapter adapter : adapters) candidates.push_back(describe(Adapter(adapter)));
  if (search == Search::Hardware) {
    std::erase_if(candidates, [](const Candidate& found) { return found.info.software; });
  }
  return candidates;
}

}  // namespace matiz::device::webgpu
