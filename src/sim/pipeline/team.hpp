#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include "sim/simulate.hpp"

namespace matiz::sim {

/// The threads of a simulation.
class Team {
 public:
  explicit Team(const Options& options);
  ~Team();

  uint32_t size() const;

  /// Calls `job` for each index below `count`, with a number below size() that no other running
  /// call has. `inOrder` keeps to one thread. If a job throws, no more are begun.
  using Job = std::function<void(size_t index, uint32_t thread)>;
  void forEach(size_t count, bool inOrder, const Job& job);

 private:
  struct Arena;
  std::unique_ptr<Arena> arena_;
  std::function<void()> onProgress_;
};

}  // namespace matiz::sim
