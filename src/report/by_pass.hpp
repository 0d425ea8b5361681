#pragma once

// An engine writes its shaders itself, so its user cannot apply a diff of them. This says which
// pass and material each kept rewrite is in, and how to ask the engine for it.

#include <string>

#include <nlohmann/json_fwd.hpp>

#include "report/text.hpp"
#include "study/optimize.hpp"

namespace matiz::report {

/// `input` is the frame that was optimized. Empty where nothing was kept.
std::string textByPass(const frame::Frame& input, const study::Optimization& result,
                       const TextStyle& style);
nlohmann::ordered_json jsonByPass(const frame::Frame& input, const study::Optimization& result);

}  // namespace matiz::report
