#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "device/device.hpp"

namespace matiz::study {

/// A frame of just one pass, whose inputs hold what the steps before it really left there.
struct IsolatedPass {
  frame::Frame frame;
  /// Inputs that no device can read back: multisampled ones, and stencils. They start cleared.
  std::vector<std::string> lostInputs;
};

/// Takes passes out of one frame, whose loops are known to end. Each result of a step is read back
/// once, and shared by the passes that read it.
class Isolator {
 public:
  Isolator(device::Device& device, frame::Frame frame)
      : device_(device), frame_(std::move(frame)) {}

  IsolatedPass isolate(size_t step);

 private:
  /// A resource as the step of that number left it.
  template <class Resource>
  using Version = std::pair<Id<Resource>, size_t>;

  device::Device& device_;
  frame::Frame frame_;
  std::map<Version<frame::Texture>, std::vector<frame::SharedBytes>> textures_;
  std::map<Version<frame::Buffer>, frame::SharedBytes> buffers_;
};

/// Whether two frames of the same one pass give it the same data to read.
bool readSameData(const frame::Frame& a, const frame::Frame& b);

}  // namespace matiz::study
