#pragma once

#include <string>

#include <nlohmann/json_fwd.hpp>

#include "report/text.hpp"
#include "study/pace.hpp"

namespace matiz::report {

std::string text(const study::PaceVerdict& pace, const TextStyle& style);
nlohmann::ordered_json toJson(const study::PaceVerdict& pace);

}  // namespace matiz::report
