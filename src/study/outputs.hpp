#pragma once

// What a frame leaves behind, and whether two frames leave the same.

#include <map>

#include "device/device.hpp"

namespace matiz::study {

/// The picture, the textures that no later step reads, and the buffers that shaders write.
struct Outputs {
  std::map<frame::TextureId, frame::Image> textures;
  std::map<frame::BufferId, frame::Bytes> buffers;

  /// Whether each of them holds one value throughout, which says little about a rewrite.
  bool isBlank() const;
};

/// Runs `frame`, whose loops must be known to end.
Outputs outputsOf(device::Device& device, const frame::Frame& frame);

struct ImageError {
  /// The share of pixels, or of words in a buffer, that agree; of the output that has the least.
  double matchingShare = 1;
  /// Of the picture's channels: the mean difference, where 1 is from black to white.
  double mean = 0;

  /// As a shader and its exact rewrite must be.
  bool isSame() const { return matchingShare >= 0.999; }
};

ImageError worstOf(const ImageError& a, const ImageError& b);

/// Over the outputs that both have.
ImageError errorBetween(const Outputs& before, const Outputs& after);

}  // namespace matiz::study
