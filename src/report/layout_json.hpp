#pragma once

#include <string>

#include "matiz/reflection.hpp"

namespace matiz::report {

/// The text of `NAME.layout.json`: what a host must know to run the written shader.
std::string layoutJson(const Reflection& reflection);

}  // namespace matiz::report
