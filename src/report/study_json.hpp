#pragma once

#include <nlohmann/json_fwd.hpp>

#include "study/diagnose.hpp"
#include "study/profile.hpp"

namespace matiz::report {

// Each gives an object with "passes". The caller adds "schema", "device" and "assumed".
nlohmann::ordered_json toJson(const study::Profile& profile);
nlohmann::ordered_json toJson(const study::Diagnosis& diagnosis);

}  // namespace matiz::report
