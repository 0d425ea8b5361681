#pragma once

#include <span>
#include <string>
#include <vector>

namespace matiz::test {

/// Whether `npm ci` has installed Tint. Tests that need it skip where it has not.
bool hasTint();

/// For each WGSL module, what Tint has against it, or "". One process judges them all.
std::vector<std::string> tintErrors(std::span<const std::string> modules);

}  // namespace matiz::test
