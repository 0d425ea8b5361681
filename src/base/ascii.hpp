#pragma once

namespace matiz {

/// Unlike std::isdigit, it takes any char and no locale.
constexpr bool isDigit(char c) {
  return c >= '0' && c <= '9';
}

}  // namespace matiz
