#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>

#include <sys/ioctl.h>
#include <unistd.h>

#include "base/utf8.hpp"
#include "cli/terminal.hpp"

namespace matiz::cli {
namespace {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool isTerminal(int descriptor) {
  return isatty(descriptor) != 0 && environment("TERM") != "dumb";
}

size_t columnsOf(int descriptor) {
  winsize size{};
  return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

class BlockedSignals {
 public:
  BlockedSignals() {
    sigset_t blocked;
    sigemptyset(&blocked);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) sigaddset(&blocked, signal);
    sigprocmask(SIG_BLOCK, &blocked, &earlier_);
  }
  BlockedSignals(const BlockedSignals&) = delete;
  BlockedSignals& operator=(const BlockedSignals&) = delete;
  ~BlockedSignals() { sigprocmask(SIG_SETMASK, &earlier_, nullptr); }

 private:
  sigset_t earlier_{};
};

}  // namespace

bool wantsColor() {
  return isTerminal(STDOUT_FILENO) && environment("NO_COLOR").empty();
}

void showProgress(std::string_view text) {
  if (!isTerminal(STDERR_FILENO)) return;
  // A line that wrapped could not be rewritten.
  const size_t columns = columnsOf(STDERR_FILENO);
  std::string line = "\r\x1B[K";
  size_t width = 0;
  for (const char byte : text) {
    if (startsCharacter(byte) && ++width == columns) break;
    line += byte;
  }
  std::fputs(line.c_str(), stderr);
}

void runUninterrupted(const std::function<void()>& action) {
  // A write past the limit on file sizes should fail like any other, and be cleaned up.
  std::signal(SIGXFSZ, SIG_IGN);
  const BlockedSignals blocked;
  action();
}

}  // namespace matiz::cli
