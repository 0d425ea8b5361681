#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstring>
#include <new>
#include <string_view>

#include <sys/resource.h>

#include "base/error.hpp"
#include "cli/shortage.hpp"

namespace matiz::cli {
namespace {

/// The standard library and TBB throw different types for it, which end in the same words.
bool isRefusedThread(const std::exception& exception) {
  return dynamic_cast<const Error*>(&exception) == nullptr &&
         std::string_view(exception.what()).ends_with(std::strerror(EAGAIN));
}

bool isHandlingRefusedThread() {
  try {
    if (std::current_exception()) throw;
    return false;
  } catch (const std::exception& exception) {
    return isRefusedThread(exception);
  } catch (...) {
    return false;
  }
}

}  // namespace

std::optional<Error> asShortage(const std::exception& exception) {
  if (dynamic_cast<const std::bad_alloc*>(&exception) != nullptr) {
    return deviceError("out of memory; try a smaller --size, smaller textures or a smaller model");
  }
  if (!isRefusedThread(exception)) return std::nullopt;
  return deviceError("cannot start a thread: out of memory, or at the limit on processes");
}

void onUncaughtShortage(void (*leave)()) {
  static void (*leaveNow)() = nullptr;
  static const std::terminate_handler kAbort = std::get_terminate();
  // An exception that met a `noexcept` is not always the current one by then.
  static std::atomic<bool> hasRunOut = false;
  leaveNow = leave;
  std::set_new_handler([] {
    hasRunOut = true;
    throw std::bad_alloc();
  });
  std::set_terminate([] { (hasRunOut || isHandlingRefusedThread() ? leaveNow : kAbort)(); });
}

std::optional<uint64_t> memoryLimit() {
  rlim_t least = RLIM_INFINITY;
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) == 0) least = std::min(least, limit.rlim_cur);
  }
  return least == RLIM_INFINITY ? std::nullopt : std::optional<uint64_t>(least);
}

}  // namespace matiz::cli
