#pragma once

#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

namespace matiz::graph {

struct NodeData;

/// Numbers by node. Nodes are shared between builds, so they cannot hold a number themselves; this
/// table is open-addressed, since an allocation for each entry would be most of setup's time.
class NodeIndex {
 public:
  /// Null if there is none.
  const uint32_t* find(const NodeData* node) const {
    const Entry& entry = entries_[slotOf(node)];
    return entry.node != nullptr ? &entry.number : nullptr;
  }

  void set(const NodeData* node, uint32_t number) {
    if (2 * used_ >= entries_.size()) grow();
    Entry& entry = entries_[slotOf(node)];
    used_ += entry.node == nullptr ? 1 : 0;
    entry = {node, number};
  }

 private:
  struct Entry {
    const NodeData* node = nullptr;
    uint32_t number = 0;
  };

  size_t slotOf(const NodeData* node) const {
    const size_t mask = entries_.size() - 1;
    size_t slot = (uint64_t{std::bit_cast<uintptr_t>(node)} * 0x9E3779B97F4A7C15 >> 32) & mask;
    while (entries_[slot].node != nullptr && entries_[slot].node != node) slot = (slot + 1) & mask;
    return slot;
  }

  void grow() {
    for (const Entry& entry : std::exchange(entries_, std::vector<Entry>(2 * entries_.size()))) {
      if (entry.node != nullptr) entries_[slotOf(entry.node)] = entry;
    }
  }

  std::vector<Entry> entries_ = std::vector<Entry>(64);
  size_t used_ = 0;
};

}  // namespace matiz::graph
