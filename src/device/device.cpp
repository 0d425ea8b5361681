#include "device/device.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <tuple>

#include "base/error.hpp"
#include "device/candidate.hpp"
#ifdef MATIZ_HAS_WGPU
#include "device/webgpu/adapters.hpp"
#endif

namespace matiz::device {
namespace {

struct BackendRow {
  Backend backend;
  std::string_view name;
  std::vector<Candidate> (*find)();  ///< Null where this build lacks the back end.
  std::string_view advice;           ///< For when it gives no device.
};

constexpr BackendRow kBackends[] = {
#ifdef MATIZ_HAS_WGPU
    {Backend::WebGpu, "webgpu", webgpu::findAdapters,
     "WebGPU needs a Vulkan, Metal or Direct3D 12 driver. Install your GPU's, or on Debian and "
     "Ubuntu `apt install libvulkan1 mesa-vulkan-drivers`, which includes one for the CPU. "
     "`vulkaninfo --summary` shows what Vulkan finds"},
#else
    {Backend::WebGpu, "webgpu", nullptr,
     "Matiz was built without wgpu-native. Run `micromamba create -p .deps/wgpu -c conda-forge "
     "wgpu-native=27`, or set WGPU_ROOT to a release 27 from github.com/gfx-rs/wgpu-native, and "
     "build again"},
#endif
};

bool containsInAnyCase(std::string_view text, std::string_view part) {
  const auto same = [](unsigned char a, unsigned char b) {
    return std::tolower(a) == std::tolower(b);
  };
  return part.empty() ||
         std::search(text.begin(), text.end(), part.begin(), part.end(), same) != text.end();
}

/// Real GPUs first, then by back end, then discrete before integrated.
using Rank = std::tuple<bool, Backend, bool>;

std::multimap<Rank, Candidate> findCandidates(std::optional<Backend> backend) {
  std::multimap<Rank, Candidate> candidates;
  for (const BackendRow& row : kBackends) {
    if (row.find == nullptr || backend.value_or(row.backend) != row.backend) continue;
    for (const Candidate& found : row.find()) {
      candidates.emplace(Rank{found.info.software, row.backend, !found.discrete}, found);
    }
  }
  return candidates;
}

}  // namespace

std::string_view name(Backend backend) {
  return kBackends[static_cast<size_t>(backend)].name;
}

bool isSoftwareName(std::string_view deviceName) {
  constexpr std::string_view kNames[] = {"llvmpipe", "lavapipe", "softpipe", "swiftshader"};
  return std::any_of(std::begin(kNames), std::end(kNames),
                     [&](std::string_view known) { return containsInAnyCase(deviceName, known); });
}

std::vector<DeviceInfo> listDevices() {
  std::vector<DeviceInfo> devices;
  for (const auto& [rank, candidate] : findCandidates({})) devices.push_back(candidate.info);
  return devices;
}

std::unique_ptr<Device> openDevice(const DeviceRequest& request) {
  std::vector<Note> notes;
  for (const auto& [rank, candidate] : findCandidates(request.backend)) {
    if (containsInAnyCase(candidate.info.name, request.name)) return candidate.open();
    notes.push_back({fmt::format("there is '{}'", candidate.info.name)});
  }
  if (!notes.empty()) {
    throw Error(Error::Kind::Device, fmt::format("no device has '{}' in its name", request.name),
                {}, std::move(notes));
  }
  for (const BackendRow& row : kBackends) {
    if (request.backend.value_or(row.backend) == row.backend) {
      notes.push_back({std::string(row.advice)});
    }
  }
  throw Error(Error::Kind::Device, "no device was found", {}, std::move(notes));
}

}  // namespace matiz::device
