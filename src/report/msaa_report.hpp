#pragma once

#include <nlohmann/json_fwd.hpp>

#include "report/text.hpp"
#include "study/msaa.hpp"

namespace matiz::report {

std::string text(const study::MsaaStudy& study, const TextStyle& style);
nlohmann::ordered_json toJson(const study::MsaaStudy& study);

}  // namespace matiz::report
