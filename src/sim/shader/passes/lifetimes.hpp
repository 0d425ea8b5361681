#pragma once

#include <cstdint>
#include <vector>

#include "sim/shader/code.hpp"

namespace matiz::sim {

/// The first and the last position in Code::body at which a register's contents matter. One that a
/// loop takes from outside matters until the loop's end.
struct Lifetime {
  uint32_t first = UINT32_MAX;
  uint32_t last = 0;
};

/// By register.
std::vector<Lifetime> lifetimesOf(const Code& code);

/// By register: the positions in Code::body that write it, in order. Only homes and ports have any.
std::vector<std::vector<uint32_t>> writesOf(const Code& code);

}  // namespace matiz::sim
