#pragma once

#include <string>
#include <vector>

#include "scene/options.hpp"

namespace matiz::scene {

/// The values of a JSON object: numbers, bools, arrays of them, and objects for structs. `null`
/// and an empty array set nothing. Anything else is an input Error.
std::vector<UniformSetting> readUniformFile(const std::string& path);

}  // namespace matiz::scene
