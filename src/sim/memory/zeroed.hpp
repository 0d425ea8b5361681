#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>

namespace matiz::sim {

struct FreeMemory {
  void operator()(void* memory) const { std::free(memory); }
};

template <class T>
using Zeroed = std::unique_ptr<T[], FreeMemory>;

/// Unlike a vector's, its pages cost nothing until they are written.
template <class T>
Zeroed<T> allocateZeroed(size_t count) {
  Zeroed<T> items(static_cast<T*>(std::calloc(std::max<size_t>(count, 1), sizeof(T))));
  if (!items) throw std::bad_alloc();
  return items;
}

}  // namespace matiz::sim
