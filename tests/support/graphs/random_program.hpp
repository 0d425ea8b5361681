#pragma once

#include <cstdint>

#include "matiz/build.hpp"

namespace matiz::test {

/// A full-screen program of branches, loops, functions, variables and shared nodes, the same for a
/// seed on every platform. Its uniforms have defaults, and it fits an rgba8unorm target of any
/// size.
///
/// Every right way to run it gives the same image. Integers go to their edge cases, and alpha is
/// their exact checksum. Floats stay within 1 of zero and change smoothly, so that rounding stays
/// small; they make the colour.
tsl::RenderProgram randomProgram(uint32_t seed, uint32_t statements = 24);

}  // namespace matiz::test
