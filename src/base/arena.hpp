#pragma once

#include <algorithm>
#include <bit>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <utility>
#include <vector>

namespace matiz {

/// The index of a T in its Arena. A default Id refers to nothing and is false.
template <class T>
struct Id {
  static constexpr uint32_t kNone = UINT32_MAX;
  uint32_t index = kNone;

  constexpr explicit operator bool() const { return index != kNone; }
  auto operator<=>(const Id&) const = default;
};

/// Items that are only ever added. Both ids and references stay valid as it grows.
template <class T>
class Arena {
 public:
  Arena() = default;
  Arena(const Arena& other) {
    addresses_.reserve(other.size());
    for (const T& item : other) add(item);
  }
  Arena(Arena&&) noexcept = default;
  Arena& operator=(const Arena& other) {
    if (this != &other) *this = Arena(other);
    return *this;
  }
  Arena& operator=(Arena&&) noexcept = default;
  ~Arena() = default;

  Id<T> add(const T& item) { return emplace(item); }
  Id<T> add(T&& item) { return emplace(std::move(item)); }
  template <class... Args>
  Id<T> emplace(Args&&... args) {
    if (chunks_.empty() || chunks_.back().size() == chunks_.back().capacity()) addChunk();
    addresses_.push_back(&chunks_.back().emplace_back(std::forward<Args>(args)...));
    return {size() - 1};
  }

  T& operator[](Id<T> id) { return *addresses_[id.index]; }
  const T& operator[](Id<T> id) const { return *addresses_[id.index]; }

  uint32_t size() const { return static_cast<uint32_t>(addresses_.size()); }
  bool contains(Id<T> id) const { return id.index < size(); }

  template <class Item>
  struct ItemIterator {
    using iterator_category = std::forward_iterator_tag;
    using value_type = T;
    using difference_type = ptrdiff_t;
    using pointer = Item*;
    using reference = Item&;

    T* const* address = nullptr;
    Item& operator*() const { return **address; }
    Item* operator->() const { return *address; }
    ItemIterator& operator++() { return *this = {address + 1}; }
    ItemIterator operator++(int) { return {address++}; }
    difference_type operator-(ItemIterator other) const { return address - other.address; }
    bool operator==(const ItemIterator&) const = default;
  };
  ItemIterator<T> begin() { return {addresses_.data()}; }
  ItemIterator<T> end() { return {addresses_.data() + size()}; }
  ItemIterator<const T> begin() const { return {addresses_.data()}; }
  ItemIterator<const T> end() const { return {addresses_.data() + size()}; }

  /// The ids that exist now, for a range-based loop.
  struct Ids {
    struct Iterator {
      Id<T> id;
      Id<T> operator*() const { return id; }
      void operator++() { ++id.index; }
      bool operator==(const Iterator&) const = default;
    };
    uint32_t count;
    Iterator begin() const { return {{0}}; }
    Iterator end() const { return {{count}}; }
  };
  Ids ids() const { return {size()}; }

 private:
  /// Each doubles the room, until they are large enough that allocation no longer shows.
  [[gnu::noinline]] void addChunk() {
    const size_t room = std::clamp<size_t>(size(), 16, 256);
    chunks_.emplace_back().reserve(room);
    addresses_.reserve(std::bit_ceil(size() + room));
  }

  std::vector<std::vector<T>> chunks_;  ///< None outgrows what it has reserved.
  std::vector<T*> addresses_;
};

}  // namespace matiz

template <class T>
struct std::hash<matiz::Id<T>> {
  size_t operator()(matiz::Id<T> id) const noexcept { return id.index; }
};
