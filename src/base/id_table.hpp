#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/arena.hpp"

namespace matiz {

/// Finds by hash the ids of items that are kept elsewhere. It is open-addressed, so an entry takes
/// no allocation of its own.
template <class T>
class IdTable {
 public:
  /// The id with this hash for which `matches(id)` holds, if any.
  template <class Matches>
  Id<T> find(uint64_t hash, const Matches& matches) const {
    if (slots_.empty()) return {};
    const uint32_t code = mixed(hash);
    for (size_t i = code;; ++i) {
      const Slot& slot = slots_[i & (slots_.size() - 1)];
      if (!slot.id || (slot.code == code && matches(slot.id))) return slot.id;
    }
  }

  /// Gives `id` back.
  Id<T> add(uint64_t hash, Id<T> id) {
    if (2 * ++count_ > slots_.size()) grow();
    place({mixed(hash), id});
    return id;
  }

 private:
  static constexpr size_t kFirstSize = 64;

  struct Slot {
    uint32_t code = 0;
    Id<T> id;
  };

  /// Lets each bit of a weak hash count.
  static uint32_t mixed(uint64_t hash) {
    return static_cast<uint32_t>((hash ^ (hash >> 32)) * 0x9E3779B97F4A7C15 >> 32);
  }

  void place(Slot slot) {
    const size_t mask = slots_.size() - 1;
    size_t i = slot.code & mask;
    while (slots_[i].id) i = (i + 1) & mask;
    slots_[i] = slot;
  }

  void grow() {
    const size_t size = std::max(kFirstSize, 2 * slots_.size());
    for (const Slot slot : std::exchange(slots_, std::vector<Slot>(size))) {
      if (slot.id) place(slot);
    }
  }

  std::vector<Slot> slots_;
  size_t count_ = 0;
};

}  // namespace matiz
