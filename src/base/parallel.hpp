#pragma once

#include <cstddef>
#include <functional>

namespace matiz {

/// Calls `job` once for each index below `count`, on as many threads as there are cores. If jobs
/// throw, no more are begun, and the caller gets the exception of the lowest index.
void parallelFor(size_t count, const std::function<void(size_t)>& job);

}  // namespace matiz
