#pragma once

#include <concepts>
#include <type_traits>

namespace matiz {

template <std::unsigned_integral T>
constexpr T roundUp(T value, std::type_identity_t<T> multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

}  // namespace matiz
