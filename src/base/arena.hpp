#pragma once

#include <compare>
#include <cstdint>
#include <deque>
#include <functional>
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

  Id<T> add(T item) {
    addresses_.push_back(&items_.emplace_back(std::move(item)));
    return {size() - 1};
  }

  T& operator[](Id<T> id) { return *addresses_[id.index]; }
  const T& operator[](Id<T> id) const { return *addresses_[id.index]; }

  uint32_t size() const { return static_cast<uint32_t>(addresses_.size()); }
  bool contains(Id<T> id) const { return id.index < size(); }

  auto begin() { return items_.begin(); }
  auto end() { return items_.end(); }
  auto begin() const { return items_.begin(); }
  auto end() const { return items_.end(); }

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
  std::deque<T> items_;
  std::vector<T*> addresses_;  ///< Indexing a deque takes a division, and this is the hottest path.
};

}  // namespace matiz

template <class T>
struct std::hash<matiz::Id<T>> {
  size_t operator()(matiz::Id<T> id) const noexcept { return id.index; }
};
