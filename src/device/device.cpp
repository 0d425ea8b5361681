#include "device/device.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "base/error.hpp"
#include "base/words.hpp"
#include "device/candidate.hpp"
#include "device/sim/sim_device.hpp"
#ifdef MATIZ_HAS_GLES
#include "device/gles/gles_device.hpp"
#endif
#ifdef MATIZ_HAS_WGPU
#include "device/webgpu/adapters.hpp"
#endif

namespace matiz::device {
namespace {

struct BackendRow {
  Backend backend;
  std::string_view name;
  std::vector<Candidate> (*find)(Search);  ///< Null where this build lacks the back end.
  std::string_view advice;                 ///< For when it gives no device.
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
#ifdef MATIZ_HAS_GLES
    {Backend::Gles, "gles", gles::findDevices,
     "GLES needs an EGL driver with OpenGL ES 3. Install your GPU's, and on Debian and Ubuntu "
     "`apt install libegl1 libgles2 libegl-mesa0 libgl1-mesa-dri`, which includes one for the CPU"},
#else
    {Backend::Gles, "gles", nullptr,
     "Matiz was built without libepoxy and EGL. On Debian and Ubuntu `apt install libepoxy-dev`, "
     "and build again"},
#endif
    {Backend::Sim, "sim", findSimulator,
     "`matiz count` and `--backend sim` need no driver, but say nothing of a GPU's times"},
};

bool containsInAnyCase(std::string_view text, std::string_view part) {
  return lowerCase(text).find(lowerCase(part)) != std::string::npos;
}

/// Real GPUs first, then by back end, then discrete before integrated.
using Rank = std::tuple<bool, Backend, bool>;

Rank rankOf(const Candidate& candidate) {
  return {candidate.info.software, candidate.info.backend, !candidate.discrete};
}

std::vector<Candidate> findCandidates(const BackendRow& row, std::optional<Backend> wanted,
                                      Search search) {
  if (row.find == nullptr || wanted.value_or(row.backend) != row.backend) return {};
  if (row.backend == Backend::Sim && !wanted) return {};
  return row.find(search);
}

}  // namespace

std::string_view name(Backend backend) {
  return kBackends[static_cast<size_t>(backend)].name;
}

std::optional<Backend> backendNamed(std::string_view name) {
  const auto* row = std::ranges::find(kBackends, name, &BackendRow::name);
  return row == std::end(kBackends) ? std::nullopt : std::optional(row->backend);
}

bool isSoftwareName(std::string_view deviceName) {
  constexpr std::string_view kNames[] = {"llvmpipe", "lavapipe", "softpipe", "swiftshader"};
  return std::any_of(std::begin(kNames), std::end(kNames),
                     [&](std::string_view known) { return containsInAnyCase(deviceName, known); });
}

std::vector<DeviceInfo> listDevices(std::optional<Backend> backend) {
  std::multimap<Rank, DeviceInfo> ranked;
  for (const BackendRow& row : kBackends) {
    for (const Candidate& found : findCandidates(row, backend, Search::All)) {
      ranked.emplace(rankOf(found), found.info);
    }
  }
  std::vector<DeviceInfo> devices;
  devices.reserve(ranked.size());
  for (const auto& [rank, info] : ranked) devices.push_back(info);
  return devices;
}

std::unique_ptr<Device> openDevice(const DeviceRequest& request) {
  std::optional<Candidate> best;
  std::vector<Note> notes;
  // A later back end can only win with a real GPU against a software driver.
  for (const BackendRow& row : kBackends) {
    if (best && !best->info.software) break;
    const Search search = best ? Search::Hardware : Search::All;
    for (const Candidate& found : findCandidates(row, request.backend, search)) {
      if (!containsInAnyCase(found.info.name, request.name)) {
        notes.push_back({fmt::format("{} has '{}'", row.name, found.info.name)});
      } else if (!best || rankOf(found) < rankOf(*best)) {
        best = found;
      }
    }
  }
  if (best) return best->open();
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
