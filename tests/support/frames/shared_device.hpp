#pragma once

#include <gtest/gtest.h>

#include "device/device.hpp"

namespace matiz::test {

/// The best device, opened once for the whole program. Null where there is none.
device::Device* sharedDevice();

/// A fixture whose tests are skipped where there is no device.
class DeviceTest : public testing::Test {
 protected:
  void SetUp() override;

  static device::Device& device() { return *sharedDevice(); }
  /// Runs the frame once, and reads its output.
  static frame::Image render(const frame::Frame& frame);
};

}  // namespace matiz::test
