#pragma once

// A device profile as JSON. docs/simulator.md defines the format.

#include <string>

#include <nlohmann/json_fwd.hpp>

#include "sim/profile.hpp"

namespace matiz::report {

nlohmann::ordered_json toJson(const sim::DeviceProfile& profile);

/// "desktop", "phone", or the path of a file. What a file leaves out is as on the desktop.
sim::DeviceProfile findProfile(const std::string& nameOrPath);

}  // namespace matiz::report
