#pragma once

// A page runs at the size of a screen that was unknown when it was written. What follows the
// screen, and how, is learnt by loading the scene at a second size and comparing the two frames.

#include <map>
#include <string>
#include <vector>

#include "frame/frame.hpp"
#include "report/page/library.hpp"

namespace matiz::report::page {

/// The sides grow by different factors, so that what follows one is not taken for the other.
frame::Extent probeSize(frame::Extent size);

/// Says how numbers change as `[a, b]`: with the width to the power a, and the height to the b.
/// It also answers for other frames of the same scene, such as the one with four samples.
class Scaling {
 public:
  /// Nothing follows the screen.
  Scaling() = default;
  Scaling(const frame::Frame& frame, const frame::Frame& probe);

  bool isKnown() const { return !following_.empty(); }

  bool follows(const frame::Texture& texture) const;
  /// The powers of its size and of each word that has any. Null where there are none.
  Json of(const frame::Buffer& buffer, frame::BufferId id) const;
  /// The powers of each axis. Null where there are none.
  Json ofDispatch(const std::string& pass, size_t index) const;

 private:
  struct ScaledBuffer {
    frame::Buffer buffer;
    Json powers;
  };

  std::vector<frame::Extent> following_;
  std::vector<std::pair<std::string, frame::Extent>> fixed_;
  std::vector<ScaledBuffer> buffers_;
  std::map<std::pair<std::string, size_t>, Json> dispatches_;
};

}  // namespace matiz::report::page
