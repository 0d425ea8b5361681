#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace matiz::cli {

using Message = std::vector<std::string>;

/// `what()` follows the name of whatever ran in the child: "crashed (Aborted)".
struct ChildFailure : std::runtime_error {
  explicit ChildFailure(const std::string& what, bool lacksMemory = false)
      : std::runtime_error(what), lacksMemory(lacksMemory) {}

  bool lacksMemory;
};

/// A function that runs in a process of its own, where a crash or a hang harms nothing. The process
/// ends with this object or with its parent. What it prints goes to standard error.
class ChildProcess {
 public:
  using Send = std::function<void(const Message&)>;

  /// The caller must have started no threads.
  explicit ChildProcess(const std::function<void(const Send&)>& work);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  /// The next message. Throws a ChildFailure if the child ends first, or is silent for that long.
  Message receive(double timeoutSeconds);

 private:
  void read(void* to, size_t size, double timeoutSeconds);
  /// Returns the status that the child ended with.
  int stop();

  int pid_ = -1;
  int socket_ = -1;
};

}  // namespace matiz::cli
