#pragma once

#include <nlohmann/json_fwd.hpp>

#include "device/device.hpp"
#include "study/count.hpp"

namespace matiz::report::page {

/// What a report shows beside the commands' JSON: "picture", "passes" with their pictures and heat
/// maps, and "sources". It draws on `device`, or in the simulator where that is null. `count` is
/// null where the frame could not be counted.
nlohmann::ordered_json illustrations(const frame::Frame& frame, const study::Count* count,
                                     device::Device* device, const sim::Options& simulation,
                                     const study::Options& options);

}  // namespace matiz::report::page
