#pragma once

// All that a page's frames are made of, each thing once. Variants differ in little, so they share
// nearly everything. web/page/player/types.d.ts describes the JSON.

#include <cstddef>
#include <span>
#include <string>
#include <unordered_map>

#include <nlohmann/json.hpp>

namespace matiz::report::page {

using Json = nlohmann::ordered_json;

/// Compact text. Bytes that are not UTF-8 become U+FFFD.
std::string toText(const Json& json);

/// A list in which equal items have one index.
class Pool {
 public:
  size_t add(Json item);
  /// A change does not affect what the item is equal to.
  Json& operator[](size_t index) { return items_[index]; }
  const Json& items() const { return items_; }

 private:
  Json items_ = Json::array();
  std::unordered_map<std::string, size_t> indices_;
};

class Library {
 public:
  Pool shaders;
  Pool pipelines;
  Pool textures;
  Pool buffers;
  Pool samplers;
  Pool bindings;
  Pool geometries;
  Pool steps;

  /// Keeps `bytes`, and says where. With a `stride`, each byte is kept as its difference from the
  /// one that far before it, which makes pictures compress.
  Json store(std::span<const std::byte> bytes, size_t stride = 0);

  /// The length of the JSON in four bytes, `root` with the pools in it, and the stored bytes.
  std::string pack(Json root) const;

 private:
  std::string bytes_;
  std::unordered_multimap<size_t, size_t> offsetsByHash_;
};

}  // namespace matiz::report::page
