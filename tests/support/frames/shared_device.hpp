#pragma once

#include <gtest/gtest.h>

#include "device/device.hpp"

namespace matiz::test {

/// The best device, or the best of one back end, opened once for the whole program. Null where
/// there is none.
device::Device* sharedDevice(std::optional<device::Backend> backend = {});

/// Runs the frame once, and reads its output.
frame::Image renderOn(device::Device& device, const frame::Frame& frame);

/// A fixture whose tests are skipped where there is no device.
class DeviceTest : public testing::Test {
 protected:
  void SetUp() override;

  static device::Device& device() { return *sharedDevice(); }
  static frame::Image render(const frame::Frame& frame) { return renderOn(device(), frame); }
};

/// The same for tests that run on each back end: write them with TEST_P, and then
/// MATIZ_ON_EACH_BACKEND(Fixture).
class BackendTest : public testing::TestWithParam<device::Backend> {
 protected:
  void SetUp() override;

  static device::Device& device() { return *sharedDevice(GetParam()); }
  static frame::Image render(const frame::Frame& frame) { return renderOn(device(), frame); }
  static bool isWebGpu() { return GetParam() == device::Backend::WebGpu; }
  static bool hasCompute() { return GetParam() != device::Backend::Gles; }
};

#define MATIZ_ON_BACKENDS(Fixture, ...)                             \
  INSTANTIATE_TEST_SUITE_P(, Fixture, testing::Values(__VA_ARGS__), \
                           [](const auto& test) { return std::string(name(test.param)); })
#define MATIZ_ON_EACH_BACKEND(Fixture)                                                     \
  MATIZ_ON_BACKENDS(Fixture, matiz::device::Backend::WebGpu, matiz::device::Backend::Gles, \
                    matiz::device::Backend::Sim)

}  // namespace matiz::test
