#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>
#include <vector>

#include "base/arena.hpp"
#include "base/id_table.hpp"

namespace matiz {

template <class T>
uint64_t hashOfKey(Id<T> id) {
  return id.index;
}

/// Made for identifiers, of which most fit in one step.
inline uint64_t hashOfKey(std::string_view text) {
  const size_t size = text.size();
  if (size < 4)
    return size == 0 ? 0 : (text[0] ^ text[size / 2] << 8 ^ text[size - 1] << 16) + size;
  const auto fourAt = [&](size_t i) {
    uint32_t bytes = 0;
    std::memcpy(&bytes, text.data() + i, sizeof bytes);
    return uint64_t{bytes};
  };
  uint64_t hash = size;
  const auto mix = [&](uint64_t word) { hash = std::rotl((hash ^ word) * 0x9E3779B97F4A7C15, 29); };
  for (size_t i = 0; i + 8 < size; i += 8) mix(fourAt(i) | fourAt(i + 4) << 32);
  mix(fourAt(size < 8 ? 0 : size - 8) | fourAt(size - 4) << 32);
  return hash;
}

/// A map for the compiler's hot paths, from ids or text. Entries are only ever added, which moves
/// the others as in a vector.
template <class Key, class Value>
class HashMap {
 public:
  using Entry = std::pair<Key, Value>;

  /// Null if there is none.
  template <class Like>
  const Value* find(const Like& key) const {
    const Id<Entry> id = idOf(key, hashOfKey(key));
    return id ? &entries_[id.index].second : nullptr;
  }
  template <class Like>
  bool contains(const Like& key) const {
    return find(key) != nullptr;
  }

  /// Adds a default value if there is none.
  template <class Like>
  Value& operator[](const Like& key) {
    const uint64_t hash = hashOfKey(key);
    if (const Id<Entry> id = idOf(key, hash)) return entries_[id.index].second;
    if (entries_.empty()) entries_.reserve(kFirstCapacity);
    ids_.add(hash, {static_cast<uint32_t>(entries_.size())});
    return entries_.emplace_back(key, Value()).second;
  }

  bool empty() const { return entries_.empty(); }
  /// In the order of their coming.
  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }

 private:
  static constexpr size_t kFirstCapacity = 16;

  template <class Like>
  Id<Entry> idOf(const Like& key, uint64_t hash) const {
    return ids_.find(hash, [&](Id<Entry> id) { return entries_[id.index].first == key; });
  }

  std::vector<Entry> entries_;
  IdTable<Entry> ids_;
};

}  // namespace matiz
