#include "support/frames/shared_device.hpp"

namespace matiz::test {

device::Device* sharedDevice() {
  // Never closed: by the time statics are destroyed, the driver may have destroyed its own.
  static device::Device* const shared =
      device::listDevices().empty() ? nullptr : device::openDevice().release();
  return shared;
}

void DeviceTest::SetUp() {
  if (sharedDevice() == nullptr) GTEST_SKIP() << "there is no device";
}

frame::Image DeviceTest::render(const frame::Frame& frame) {
  const auto loaded = device().load(frame);
  loaded->run();
  return loaded->read(frame.output, 0);
}

}  // namespace matiz::test
