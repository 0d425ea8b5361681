#pragma once

#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "base/source.hpp"

namespace matiz {

/// The values of a file that holds one, or one on each line. Bad syntax is an input Error at its
/// place, and so is a file with none.
std::vector<nlohmann::json> parseJsonLines(const SourceFile& file);

}  // namespace matiz
