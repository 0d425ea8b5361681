#pragma once

#include <set>
#include <vector>

#include "base/json/json_value.hpp"
#include "frame/frame.hpp"
#include "scene/budget.hpp"
#include "scene/capture/archive.hpp"
#include "scene/scene.hpp"

namespace matiz::scene::capture {

/// Adds a capture's buffers, textures and samplers to a frame, and finds them by their indices.
class Resources {
 public:
  Resources(const Archive& archive, const JsonValue& root, Scene& scene);

  frame::BufferId buffer(const JsonValue& index) const;
  frame::SamplerId sampler(const JsonValue& index) const;

  /// A Frame has no view formats, so a texture that is viewed both as sRGB and not becomes two.
  /// This gives the one of `format`, and first appends the steps that bring it up to date.
  frame::TextureId texture(const JsonValue& index, const JsonValue& format, bool writes);
  /// The same in whichever format is at hand.
  frame::TextureId texture(const JsonValue& index, bool writes);

  /// A new texture or buffer, counted against the limit on all of them.
  frame::TextureId add(frame::Texture texture);
  frame::BufferId add(frame::Buffer buffer);

  /// The member that `name` names, which has that size. Null for zeros, if there is no name.
  frame::SharedBytes bytes(const JsonValue& name, uint64_t size) const;
  /// The texels in that member, which are stored as `stored`, in the format `wanted`.
  frame::SharedBytes texels(const JsonValue& name, frame::Extent size, ir::TextureFormat stored,
                            ir::TextureFormat wanted) const;

  /// Those that the application could draw or store to.
  const std::set<frame::TextureId>& targets() const { return targets_; }

 private:
  /// One texture of the capture, in each of its formats.
  struct Twins {
    std::vector<frame::TextureId> all;
    std::set<frame::TextureId> upToDate;  ///< Empty until it is first used.
  };

  frame::TextureId readTexture(const JsonValue& from);
  void readContents(const JsonValue& from, frame::TextureId id);
  Twins& twinsAt(const JsonValue& index);

  const Archive& archive_;
  JsonValue root_;
  Scene& scene_;
  frame::Frame& frame_;
  std::vector<frame::BufferId> buffers_;
  std::vector<Twins> textures_;
  std::set<frame::TextureId> targets_;
  Budget budget_{limits::kCaptureBytes};
};

frame::Extent toExtent(const JsonValue& value);

}  // namespace matiz::scene::capture
