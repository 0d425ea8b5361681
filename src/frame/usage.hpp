#pragma once

// Which resources the steps of a valid Frame read and write.

#include <set>
#include <vector>

#include "frame/frame.hpp"

namespace matiz::frame {

enum class Role : uint8_t { Uniform, Storage, Sampled, Vertex, Index, Indirect, Attachment, Copy };

template <class Resource>
struct Use {
  Id<Resource> id;
  Role role = Role::Copy;
  bool reads = false;  ///< What it held before the step matters.
  bool writes = false;
  bool replaces = false;  ///< None of what it held before the step is left.

  bool operator==(const Use&) const = default;
};

/// A resource has one entry for each way in which it is used.
struct Usage {
  std::vector<Use<Buffer>> buffers;
  std::vector<Use<Texture>> textures;
};

/// Leaves out bindings that no shader uses.
Usage usageOf(const Frame& frame, const Step& step);

struct ResourceSet {
  std::set<BufferId> buffers;
  std::set<TextureId> textures;
};

/// Those that any step writes.
ResourceSet writtenResources(const Frame& frame);

/// Those through which one run of the frame could change the next, unless they are restored.
ResourceSet carriedResources(const Frame& frame);

}  // namespace matiz::frame
