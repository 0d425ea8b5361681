#include "support/frames/shared_device.hpp"

#include <map>

namespace matiz::test {

device::Device* sharedDevice(std::optional<device::Backend> backend) {
  // Never closed: by the time statics are destroyed, the driver may have destroyed its own.
  static auto& opened = *new std::map<std::optional<device::Backend>, device::Device*>;
  if (!opened.contains(backend)) {
    const std::vector<device::DeviceInfo> found = device::listDevices(backend);
    if (found.empty()) return opened[backend] = nullptr;
    opened[backend] =
        backend ? device::openDevice({backend}).release() : sharedDevice(found.front().backend);
  }
  return opened[backend];
}

frame::Image renderOn(device::Device& device, const frame::Frame& frame) {
  const auto loaded = device.load(frame);
  loaded->run();
  return loaded->read(frame.output, 0);
}

void DeviceTest::SetUp() {
  if (sharedDevice() == nullptr) GTEST_SKIP() << "there is no device";
}

void BackendTest::SetUp() {
  if (sharedDevice(GetParam()) == nullptr) GTEST_SKIP() << "this back end has no device";
}

}  // namespace matiz::test
