#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "base/error.hpp"
#include "base/words.hpp"
#include "capture/process.hpp"

extern char** environ;

namespace matiz::capture {
namespace {

/// The browser reads the first of these descriptors and writes the second.
constexpr int kBrowserReads = 3;
constexpr int kBrowserWrites = 4;
constexpr int kMostDescriptors = 4096;

/// A list of strings as `exec` takes it, made before `fork` since nothing may be allocated after.
class StringList {
 public:
  explicit StringList(std::vector<std::string> strings) : strings_(std::move(strings)) {
    pointers_.reserve(strings_.size() + 1);
    for (std::string& string : strings_) pointers_.push_back(string.data());
    pointers_.push_back(nullptr);
  }
  char* const* get() const { return pointers_.data(); }

 private:
  std::vector<std::string> strings_;
  std::vector<char*> pointers_;
};

struct Launch {
  StringList command;
  StringList environment;
  const char* folder;
  int pipe;
  int lifeline;
  int log;
};

/// What the browser keeps outside its profile goes into the same folder.
std::vector<std::string> environmentWith(const std::string& folder) {
  std::vector<std::string> variables{"TMPDIR=" + folder, "CHROME_CONFIG_HOME=" + folder};
  for (char** next = environ; *next != nullptr; ++next) {
    const std::string_view variable = *next;
    if (variable.starts_with("TMPDIR=") || variable.starts_with("CHROME_CONFIG_HOME=")) continue;
    variables.emplace_back(variable);
  }
  return variables;
}

void closeFrom(int first) {
  for (int descriptor = first; descriptor < kMostDescriptors; ++descriptor) close(descriptor);
}

/// The keeper starts the browser, and waits for its lifeline to close, as it does even when Matiz
/// is killed. Being in a session of its own, it outlives Ctrl-C and can still clean up.
[[noreturn]] void runKeeper(const Launch& launch) {
  setsid();
#ifdef __linux__
  prctl(PR_SET_CHILD_SUBREAPER, 1);
#endif
  const int pipe = fcntl(launch.pipe, F_DUPFD, kBrowserWrites + 1);
  const int log = fcntl(launch.log, F_DUPFD, kBrowserWrites + 1);
  dup2(launch.lifeline, STDIN_FILENO);
  dup2(log, STDOUT_FILENO);
  dup2(log, STDERR_FILENO);
  dup2(pipe, kBrowserReads);
  dup2(pipe, kBrowserWrites);
  closeFrom(kBrowserWrites + 1);

  const pid_t browser = fork();
  if (browser == 0) {
    setpgid(0, 0);
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    execve(launch.command.get()[0], launch.command.get(), launch.environment.get());
    _exit(127);
  }
  closeFrom(kBrowserReads);
  for (const int ignored : {SIGINT, SIGTERM, SIGHUP}) std::signal(ignored, SIG_IGN);
  if (browser > 0) {
    setpgid(browser, browser);
    for (char byte = 0; ::read(STDIN_FILENO, &byte, 1) != 0 && errno == EINTR;) continue;
    kill(-browser, SIGKILL);
  }
  // Helpers outside the group, such as the crash reporter, end once they see that it has gone.
  for (int waitedMs = 0; waitedMs < 5000;) {
    const pid_t ended = waitpid(-1, nullptr, WNOHANG);
    if (ended < 0) break;
    if (ended == 0) waitedMs += 10 + poll(nullptr, 0, 10);
  }
  execl("/bin/rm", "rm", "-rf", "--", launch.folder, nullptr);
  _exit(1);
}

Error cannotLaunch() {
  return deviceError("cannot start the browser: {}", std::strerror(errno));
}

bool isProgram(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

}  // namespace

std::optional<std::string> findProgram(const std::string& name) {
  if (name.find('/') != name.npos) return isProgram(name) ? std::optional(name) : std::nullopt;
  const char* folders = std::getenv("PATH");
  for (const std::string_view folder : split(folders != nullptr ? folders : "", ':')) {
    std::string path = fmt::format("{}/{}", folder, name);
    if (!folder.empty() && isProgram(path)) return path;
  }
  return std::nullopt;
}

bool runsAsRoot() {
  return geteuid() == 0;
}

bool mayHaveGpu() {
#ifdef __linux__
  constexpr std::array kDevices{"/dev/dri", "/dev/nvidiactl", "/dev/dxg"};
  return std::ranges::any_of(kDevices, [](const char* path) { return access(path, F_OK) == 0; });
#else
  return true;
#endif
}

BrowserProcess::BrowserProcess(const std::string& program, std::vector<std::string> arguments) {
  std::error_code error;
  const std::filesystem::path temporary = std::filesystem::temp_directory_path(error);
  folder_ = std::filesystem::absolute(error ? "/tmp" : temporary) / "matiz-XXXXXX";
  std::array<int, 2> pipe{};
  std::array<int, 2> lifeline{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, pipe.data()) != 0 || ::pipe(lifeline.data()) != 0 ||
      mkdtemp(folder_.data()) == nullptr) {
    throw cannotLaunch();
  }
  arguments.insert(arguments.begin(),
                   {program, "--remote-debugging-pipe", "--user-data-dir=" + folder_ + "/profile"});
  const Launch launch{StringList(std::move(arguments)),
                      StringList(environmentWith(folder_)),
                      folder_.c_str(),
                      pipe[1],
                      lifeline[0],
                      open(logPath().c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600)};
  keeper_ = fork();
  if (keeper_ == 0) runKeeper(launch);
  const Error failure = cannotLaunch();
  for (const int theirs : {launch.pipe, launch.lifeline, launch.log}) close(theirs);
  pipe_ = pipe[0];
  lifeline_ = lifeline[1];
  if (keeper_ > 0) return;
  for (const int ours : {pipe_, lifeline_}) close(ours);
  std::filesystem::remove_all(folder_, error);
  throw Error(failure);
}

BrowserProcess::~BrowserProcess() {
  close(lifeline_);
  while (waitpid(keeper_, nullptr, 0) < 0 && errno == EINTR) continue;
  close(pipe_);
}

/// A browser that has ended is noticed by the next read.
void BrowserProcess::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = send(pipe_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (written < 0 && errno != EINTR) return;
    bytes.remove_prefix(std::max<ssize_t>(written, 0));
  }
}

std::optional<std::string> BrowserProcess::read(int milliseconds) const {
  pollfd readable{pipe_, POLLIN, 0};
  if (poll(&readable, 1, milliseconds) <= 0) return "";
  std::string bytes(size_t{1} << 18, '\0');
  const ssize_t got = ::read(pipe_, bytes.data(), bytes.size());
  if (got == 0 || (got < 0 && errno != EINTR)) return std::nullopt;
  bytes.resize(std::max<ssize_t>(got, 0));
  return bytes;
}

std::string BrowserProcess::lastWords() const {
  std::ifstream log(logPath());
  std::string last;
  for (std::string line; std::getline(log, line);) {
    // Without a desktop these come all the time, and mean nothing.
    if (!line.empty() && line.find("dbus") == line.npos) last = line;
    if (line.find("FATAL") != line.npos || line.find("$DISPLAY") != line.npos) break;
  }
  return last;
}

}  // namespace matiz::capture
