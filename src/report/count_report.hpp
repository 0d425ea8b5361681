#pragma once

#include <string>

#include <nlohmann/json_fwd.hpp>

#include "report/text.hpp"
#include "study/count.hpp"

namespace matiz::report {

/// Of a frame of many passes it details only the dearest, unless it `detailsAll`.
std::string text(const study::Count& count, const TextStyle& style, bool detailsAll = false);
/// The sources, with each line's counts over all passes beside it.
std::string annotatedSources(const study::Count& count, const TextStyle& style);
nlohmann::ordered_json toJson(const study::Count& count);

/// Whole sentences: what is undefined, how often, an example, and where its result went.
std::string describe(const study::HazardCount& hazard);
std::string describe(const study::Hypothesis& hypothesis);
nlohmann::ordered_json toJson(const study::Hypothesis& hypothesis);

}  // namespace matiz::report
