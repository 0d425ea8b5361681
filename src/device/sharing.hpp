#pragma once

// How the frames that one device has loaded share what they have in common.

#include <algorithm>
#include <map>
#include <memory>
#include <tuple>
#include <vector>

#include "frame/resources.hpp"

namespace matiz::device {

/// A key for a shared object that does not keep it alive, and that no later object can take over.
struct Identity {
  std::weak_ptr<const void> object;

  bool operator<(const Identity& other) const { return object.owner_before(other.object); }
};

using BufferKey = std::tuple<Identity, uint64_t>;
using TextureKey =
    std::tuple<std::vector<Identity>, ir::TextureFormat, ir::Dimension, std::array<uint32_t, 5>>;

inline BufferKey keyOf(const frame::Buffer& buffer) {
  return {{buffer.contents}, buffer.size};
}

inline TextureKey keyOf(const frame::Texture& texture) {
  std::vector<Identity> levels;
  levels.reserve(texture.contents.size());
  for (const frame::SharedBytes& level : texture.contents) levels.push_back({level});
  const auto [width, height, depth] = texture.size;
  return {levels,
          texture.format,
          texture.dimension,
          {width, height, depth, texture.levels, texture.samples}};
}

/// Contents that nothing writes, uploaded once for all frames and freed with the last of them.
/// A frame never gets the same upload for two of its resources: they would then share the GPU's
/// caches, and the frame would run faster than it should.
template <class Key, class Object>
class UploadCache {
 public:
  using Shared = std::shared_ptr<Object>;

  /// `taken` lists what the frame has been given so far, and gains the result.
  template <class Create>
  Shared get(const Key& key, std::vector<Shared>& taken, const Create& create) {
    for (auto [it, end] = known_.equal_range(key); it != end; ++it) {
      const Shared found = it->second.lock();
      if (found && std::find(taken.begin(), taken.end(), found) == taken.end()) {
        return taken.emplace_back(found);
      }
    }
    std::erase_if(known_, [](const auto& entry) { return entry.second.expired(); });
    known_.emplace(key, taken.emplace_back(create()));
    return taken.back();
  }

 private:
  std::multimap<Key, std::weak_ptr<Object>> known_;
};

/// What a driver takes long to build. Those used last are kept even when no frame needs them,
/// since a study often loads a frame again.
template <class Object>
class BuildCache {
 public:
  /// The one that `matches`, or else what `create` gives.
  template <class Matches, class Create>
  std::shared_ptr<Object> get(const Matches& matches, const Create& create) {
    const auto found = std::find_if(objects_.begin(), objects_.end(),
                                    [&](const auto& known) { return matches(*known); });
    if (found == objects_.end()) return objects_.emplace_back(std::make_shared<Object>(create()));
    std::rotate(found, found + 1, objects_.end());
    return objects_.back();
  }

  void forgetOldest() {
    constexpr ptrdiff_t kKeptWhenIdle = 16;
    const auto recent = objects_.end() - std::min(kKeptWhenIdle, std::ssize(objects_));
    const auto isIdle = [](const auto& object) { return object.use_count() == 1; };
    objects_.erase(std::remove_if(objects_.begin(), recent, isIdle), recent);
  }

 private:
  std::vector<std::shared_ptr<Object>> objects_;  ///< In the order of their last use.
};

}  // namespace matiz::device
