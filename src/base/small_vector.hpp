#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <type_traits>
#include <utility>
#include <vector>

namespace matiz {

/// A vector of plain items that allocates nothing for the first N. It converts to and from
/// std::vector by copying. Unlike there, a move invalidates references to its items.
template <class T, uint32_t N>
class SmallVector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  using value_type = T;
  using size_type = size_t;
  using iterator = T*;
  using const_iterator = const T*;

  SmallVector() noexcept {}  // NOLINT(modernize-use-equals-default): that crashes GCC 12.
  explicit SmallVector(size_t count, T item = {}) { resize(count, item); }
  template <std::forward_iterator Iterator>
  SmallVector(Iterator first, Iterator last) {
    assign(first, last);
  }
  SmallVector(std::initializer_list<T> items) { assign(items.begin(), items.end()); }
  SmallVector(const std::vector<T>& items) { assign(items.begin(), items.end()); }
  operator std::vector<T>() const { return {begin(), end()}; }

  SmallVector(const SmallVector& other) { assign(other.begin(), other.end()); }
  SmallVector(SmallVector&& other) noexcept { take(other); }
  SmallVector& operator=(const SmallVector& other) {
    if (this != &other) assign(other.begin(), other.end());
    return *this;
  }
  SmallVector& operator=(SmallVector&& other) noexcept {
    if (this == &other) return *this;
    release();
    take(other);
    return *this;
  }
  ~SmallVector() { release(); }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return items_; }
  const T* data() const { return items_; }
  T* begin() { return items_; }
  const T* begin() const { return items_; }
  T* end() { return items_ + size_; }
  const T* end() const { return items_ + size_; }

  T& operator[](size_t i) { return items_[checked(i)]; }
  const T& operator[](size_t i) const { return items_[checked(i)]; }
  T& front() { return (*this)[0]; }
  const T& front() const { return (*this)[0]; }
  T& back() { return (*this)[size() - 1]; }
  const T& back() const { return (*this)[size() - 1]; }

  void reserve(size_t count) {
    if (count > capacity_) grow(count);
  }
  void clear() { size_ = 0; }
  void resize(size_t count, T item = {}) {
    reserve(count);
    for (size_t i = size_; i < count; ++i) items_[i] = item;
    size_ = static_cast<uint32_t>(count);
  }
  void push_back(T item) {
    reserve(size() + 1);
    items_[size_++] = item;
  }
  void pop_back() { size_ = static_cast<uint32_t>(checked(size() - 1)); }

  template <std::forward_iterator Iterator>
  void assign(Iterator first, Iterator last) {
    clear();
    append(first, last);
  }
  template <std::forward_iterator Iterator>
  void insert(const T* position, Iterator first, Iterator last) {
    const ptrdiff_t offset = position - items_;
    const size_t oldSize = size_;
    append(first, last);
    std::rotate(items_ + offset, items_ + oldSize, end());
  }
  void insert(const T* position, T item) { insert(position, &item, &item + 1); }

  friend bool operator==(const SmallVector& a, const SmallVector& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end());
  }

 private:
  bool isInline() const { return capacity_ == N; }

  /// Checks where the standard containers do.
  size_t checked(size_t i) const {
#ifdef _GLIBCXX_ASSERTIONS
    assert(i < size_);
#endif
    return i;
  }

  template <class Iterator>
  void append(Iterator first, Iterator last) {
    const size_t count = size() + std::distance(first, last);
    reserve(count);
    for (T* next = end(); first != last; ++first) *next++ = *first;
    size_ = static_cast<uint32_t>(count);
  }

  [[gnu::noinline]] void grow(size_t count) {
    count = std::max(count, size_t{2} * capacity_);
    T* larger = new T[count];
    std::copy(begin(), end(), larger);
    release();
    items_ = larger;
    capacity_ = static_cast<uint32_t>(count);
  }

  void release() {
    if (!isInline()) delete[] items_;
  }

  void take(SmallVector& other) {
    inline_ = other.inline_;
    items_ = other.isInline() ? inline_.data() : std::exchange(other.items_, other.inline_.data());
    size_ = std::exchange(other.size_, 0);
    capacity_ = std::exchange(other.capacity_, N);
  }

  std::array<T, N> inline_{};
  T* items_ = inline_.data();
  uint32_t size_ = 0;
  uint32_t capacity_ = N;
};

}  // namespace matiz
