#pragma once

#include <span>
#include <vector>

#include "frame/resources.hpp"

namespace matiz::scene::mesh {

template <class T>
frame::SharedBytes toBytes(const std::vector<T>& values) {
  const std::span<const std::byte> bytes = std::as_bytes(std::span(values));
  return frame::share({bytes.begin(), bytes.end()});
}

/// The inverse of toBytes, with no copy.
template <class T>
std::span<const T> viewAs(const frame::SharedBytes& bytes) {
  return {reinterpret_cast<const T*>(bytes->data()), bytes->size() / sizeof(T)};
}

}  // namespace matiz::scene::mesh
