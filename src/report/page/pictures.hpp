#pragma once

// The pictures in a report: each pass's result, and its heat maps.

#include <cstdint>
#include <string>
#include <vector>

#include "frame/frame.hpp"
#include "frame/image.hpp"

namespace matiz::report::page {

/// A frame that also keeps what each of its passes drew, as rgba8unorm.
struct IllustratedFrame {
  frame::Frame frame;
  std::vector<frame::TextureId> passes;  ///< No id for one that draws nothing to show.
  frame::TextureId output;
};
IllustratedFrame illustrate(const frame::Frame& frame);

enum class Shrinking : uint8_t {
  Mean,
  Brightest,  ///< For marks, of which a single one must still show.
};

/// An rgba8unorm image as an opaque `data:` URL of about `mostBytes` at most, as large as fits.
std::string imageUrl(const frame::Image& image, size_t mostBytes,
                     Shrinking shrinking = Shrinking::Mean);

}  // namespace matiz::report::page
