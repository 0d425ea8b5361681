#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/hash_map.hpp"
#include "base/id_table.hpp"

namespace matiz {

/// As HashMap, with keys alone.
template <class Key>
class HashSet {
 public:
  template <class Like>
  bool contains(const Like& key) const {
    return contains(key, hashOfKey(key));
  }

  template <class Like>
  void insert(const Like& key) {
    const uint64_t hash = hashOfKey(key);
    if (contains(key, hash)) return;
    if (keys_.empty()) keys_.reserve(kFirstCapacity);
    ids_.add(hash, {static_cast<uint32_t>(keys_.size())});
    keys_.emplace_back(key);
  }
  template <class Keys>
  void insertAll(const Keys& keys) {
    for (const auto& key : keys) insert(key);
  }

  /// In the order of their coming.
  auto begin() const { return keys_.begin(); }
  auto end() const { return keys_.end(); }

 private:
  static constexpr size_t kFirstCapacity = 16;

  template <class Like>
  bool contains(const Like& key, uint64_t hash) const {
    return static_cast<bool>(ids_.find(hash, [&](Id<Key> id) { return keys_[id.index] == key; }));
  }

  std::vector<Key> keys_;
  IdTable<Key> ids_;
};

}  // namespace matiz
