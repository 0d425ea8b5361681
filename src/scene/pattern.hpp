#pragma once

#include <cstdint>
#include <string_view>

#include "frame/image.hpp"
#include "scene/options.hpp"

namespace matiz::scene {

/// The same on every machine, and different for each name.
uint64_t seedOf(std::string_view name);

/// Channels lie between 0 and 1, or 0 and 127 in an integer format. Both kinds tile.
frame::Image makeImage(const Pattern& pattern, uint64_t seed);

}  // namespace matiz::scene
