#pragma once

#include <nlohmann/json_fwd.hpp>

#include "study/calibrate.hpp"
#include "study/diagnose.hpp"
#include "study/profile.hpp"
#include "study/views.hpp"

namespace matiz::report {

// Each gives an object with "passes". The caller adds "schema", "device" and "assumed".
nlohmann::ordered_json toJson(const study::Profile& profile);
nlohmann::ordered_json toJson(const study::Diagnosis& diagnosis);

nlohmann::ordered_json toJson(std::span<const study::ViewTime> views);
nlohmann::ordered_json toJson(const study::Calibration& calibration);
nlohmann::ordered_json toJson(const device::DeviceInfo& device);

}  // namespace matiz::report
