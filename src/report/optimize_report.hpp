#pragma once

#include <string>

#include <nlohmann/json_fwd.hpp>

#include "report/text.hpp"
#include "study/optimize.hpp"

namespace matiz::report {

std::string text(const study::Optimization& result, const device::DeviceInfo& device,
                 const TextStyle& style);
nlohmann::ordered_json toJson(const study::Optimization& result);

}  // namespace matiz::report
