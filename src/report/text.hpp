#pragma once

#include <span>
#include <string>

#include "device/device.hpp"
#include "report/terminal.hpp"
#include "scene/scene.hpp"
#include "study/calibrate.hpp"
#include "study/diagnose.hpp"
#include "study/profile.hpp"
#include "study/views.hpp"

namespace matiz::report {

// Each gives whole lines. A command prints its result, then the device, then what was assumed.
std::string text(const study::Profile& profile, const TextStyle& style);
std::string text(const study::Diagnosis& diagnosis, const TextStyle& style);
std::string text(std::span<const study::ViewTime> views, const TextStyle& style);
std::string text(const study::Calibration& calibration);
std::string text(const device::DeviceInfo& device, const TextStyle& style);
std::string text(std::span<const scene::Assumption> assumed, const TextStyle& style);

/// Empty for a real GPU. It belongs before any time that the device gave.
std::string softwareWarning(const device::DeviceInfo& device, const TextStyle& style);

}  // namespace matiz::report
