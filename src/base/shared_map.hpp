#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace matiz {

/// A map from Ids whose copies share all that they have not changed. So a copy is free, and
/// comparing two costs only as much as they differ. Copies belong to one thread.
template <class Key, class Value>
class SharedMap {
 public:
  const Value* find(Key key) const {
    const Node* node = root_.get();
    for (uint32_t rest = key.index; node != nullptr && rest != 0; rest = (rest - 1) / kFanOut) {
      node = node->children[(rest - 1) % kFanOut].get();
    }
    return node != nullptr && node->value ? &*node->value : nullptr;
  }

  void set(Key key, Value value) {
    Node* node = &own(root_);
    for (uint32_t rest = key.index; rest != 0; rest = (rest - 1) / kFanOut) {
      node = &own(node->children[(rest - 1) % kFanOut]);
    }
    node->value = std::move(value);
  }

  /// The keys of this map, but for those whose value `other` is known to share.
  std::vector<Key> keysApartFrom(const SharedMap& other) const {
    std::vector<Key> keys;
    collect(root_.get(), other.root_.get(), 0, 1, keys);
    return keys;
  }
  std::vector<Key> keys() const { return keysApartFrom({}); }

 private:
  static constexpr uint32_t kFanOut = 4;

  /// A trie. The way to a key is its digits, lowest first, in bijective base kFanOut.
  struct Node {
    std::optional<Value> value;
    std::array<std::shared_ptr<Node>, kFanOut> children;
  };

  static Node& own(std::shared_ptr<Node>& node) {
    if (!node) node = std::make_shared<Node>();
    if (node.use_count() > 1) node = std::make_shared<Node>(*node);
    return *node;
  }

  static void collect(const Node* node, const Node* other, uint64_t index, uint64_t weight,
                      std::vector<Key>& keys) {
    if (node == nullptr || node == other) return;
    if (node->value) keys.push_back({static_cast<uint32_t>(index)});
    for (uint32_t i = 0; i < kFanOut; ++i) {
      collect(node->children[i].get(), other != nullptr ? other->children[i].get() : nullptr,
              index + ((i + 1) * weight), weight * kFanOut, keys);
    }
  }

  std::shared_ptr<Node> root_;
};

}  // namespace matiz
