#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <thread>
#include <utility>

#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.hpp"
#include "cli/child_process.hpp"
#include "cli/shortage.hpp"

namespace matiz::cli {
namespace {

constexpr int kShortageExitCode = 71;

void write(int socket, const void* from, size_t size) {
  for (const char* next = static_cast<const char*>(from); size > 0;) {
    const ssize_t written = ::write(socket, next, size);
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) _exit(1);
    next += written;
    size -= written;
  }
}

/// The number of parts, then each part after its size.
void send(int socket, const Message& message) {
  const auto writeSize = [&](size_t size) { write(socket, &size, sizeof size); };
  writeSize(message.size());
  for (const std::string& part : message) {
    writeSize(part.size());
    write(socket, part.data(), part.size());
  }
}

/// The parent never writes, so the socket is readable only once the parent has gone, however it
/// went. A thread sees that even while the work is stuck in a driver.
void exitWithParent(int socket) {
  std::thread([socket] {
    pollfd lifeline{socket, POLLIN, 0};
    while (poll(&lifeline, 1, -1) <= 0) continue;
    _exit(1);
  }).detach();
}

[[noreturn]] void runChild(int socket,
                           const std::function<void(const ChildProcess::Send&)>& work) noexcept {
  onUncaughtShortage([] { _exit(kShortageExitCode); });
  dup2(STDERR_FILENO, STDOUT_FILENO);
  try {
    exitWithParent(socket);
    work([socket](const Message& message) { send(socket, message); });
  } catch (...) {
    // From here, its handler is sure to see the exception.
    std::terminate();
  }
  _exit(0);
}

/// Waits in short steps and counts them, so that time spent suspended by Ctrl-Z is left out.
bool becomesReadable(int socket, double seconds) {
  constexpr int kStepMs = 100;
  pollfd readable{socket, POLLIN, 0};
  for (int64_t waitedMs = 0; static_cast<double>(waitedMs) < seconds * 1000; waitedMs += kStepMs) {
    if (poll(&readable, 1, kStepMs) > 0) return true;
  }
  return false;
}

ChildFailure failureOf(int status) {
  if (WIFEXITED(status)) {
    return WEXITSTATUS(status) == kShortageExitCode
               ? ChildFailure("ran out of memory or of threads", true)
               : ChildFailure(fmt::format("exited with code {}", WEXITSTATUS(status)));
  }
  return WTERMSIG(status) == SIGKILL
             ? ChildFailure("was killed, perhaps for lack of memory", true)
             : ChildFailure(fmt::format("crashed ({})", strsignal(WTERMSIG(status))));
}

Error cannotStart() {
  return deviceError("cannot start a process: {}", std::strerror(errno));
}

}  // namespace

ChildProcess::ChildProcess(const std::function<void(const Send&)>& work) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) throw cannotStart();
  // Were it ignored, as it can be by inheritance, the child's status would be lost.
  std::signal(SIGCHLD, SIG_DFL);
  std::fflush(nullptr);
  pid_ = fork();
  if (pid_ == 0) {
    close(ends[0]);
    runChild(ends[1], work);
  }
  close(ends[1]);
  socket_ = ends[0];
  if (pid_ < 0) {
    close(socket_);
    throw cannotStart();
  }
}

ChildProcess::~ChildProcess() {
  if (pid_ > 0) stop();
  close(socket_);
}

Message ChildProcess::receive(double timeoutSeconds) {
  const auto readSize = [&] {
    size_t size = 0;
    read(&size, sizeof size, timeoutSeconds);
    return size;
  };
  Message message(readSize());
  for (std::string& part : message) {
    part.resize(readSize());
    read(part.data(), part.size(), timeoutSeconds);
  }
  return message;
}

void ChildProcess::read(void* to, size_t size, double timeoutSeconds) {
  for (char* next = static_cast<char*>(to); size > 0;) {
    if (!becomesReadable(socket_, timeoutSeconds)) {
      throw ChildFailure(fmt::format("made no progress for {:g} s", timeoutSeconds));
    }
    const ssize_t got = ::read(socket_, next, size);
    if (got < 0 && errno == EINTR) continue;
    if (got <= 0) throw failureOf(stop());
    next += got;
    size -= got;
  }
}

int ChildProcess::stop() {
  const pid_t pid = std::exchange(pid_, -1);
  // A process that is already ending keeps its own status.
  kill(pid, SIGKILL);
  int status = 0;
  while (waitpid(pid, &status, 0) < 0 && errno == EINTR) continue;
  return status;
}

}  // namespace matiz::cli
