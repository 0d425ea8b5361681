#pragma once

#include <vector>

#include "device/gles/context.hpp"
#include "device/gles/object.hpp"

namespace matiz::device::gles {

/// Reads the device's clock around each pass of one timed run.
class Timer {
 public:
  Timer(const Context& context, size_t passes);

  void beginPass();
  void endPass();
  /// A pair for each pass. All are zero where there is no clock, or it was disturbed.
  std::vector<Timestamps> results() const;

 private:
  void stamp();

  const Context& context_;
  size_t passes_;
  std::vector<Object> queries_;
  size_t next_ = 0;
};

}  // namespace matiz::device::gles
