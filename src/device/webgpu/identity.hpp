#pragma once

#include <memory>

namespace matiz::device::webgpu {

/// A key for a shared object that does not keep it alive, and that no later object can take over.
struct Identity {
  std::weak_ptr<const void> object;

  bool operator<(const Identity& other) const { return object.owner_before(other.object); }
};

}  // namespace matiz::device::webgpu
