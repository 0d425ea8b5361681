#pragma once

#include <utility>

#include <fmt/core.h>

#include "matiz/error.hpp"

namespace matiz {

template <class... Args>
Error inputError(fmt::format_string<Args...> format, Args&&... args) {
  return {Error::Kind::Input, fmt::format(format, std::forward<Args>(args)...)};
}

template <class... Args>
Error deviceError(fmt::format_string<Args...> format, Args&&... args) {
  return {Error::Kind::Device, fmt::format(format, std::forward<Args>(args)...)};
}

template <class... Args>
Error internalError(fmt::format_string<Args...> format, Args&&... args) {
  return {Error::Kind::Internal, fmt::format(format, std::forward<Args>(args)...)};
}

}  // namespace matiz
