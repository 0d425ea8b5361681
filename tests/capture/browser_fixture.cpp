#include "capture/browser_fixture.hpp"

#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "capture/process.hpp"

namespace matiz::cli {

void BrowserTest::SetUp() {
  if (!matiz::capture::findProgram("chromium") ||
      !std::filesystem::exists("node_modules/playcanvas")) {
    GTEST_SKIP() << "needs Chromium and the npm packages";
  }
  environment.emplace_back("TMPDIR", temporary.path());
  std::array<int, 2> ends{};
  ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), 0);
  if (fork() == 0) {
    dup2(ends[1], STDIN_FILENO);
    dup2(ends[1], STDOUT_FILENO);
    execlp("node", "node", "tests/capture/serve.mjs", nullptr);
    _exit(127);
  }
  close(ends[1]);
  server_ = ends[0];
  origin_ = "http://127.0.0.1:";
  for (char digit = 0; read(server_, &digit, 1) == 1 && digit != '\n';) origin_ += digit;
}

void BrowserTest::TearDown() {
  if (server_ < 0) return;
  close(server_);
  wait(nullptr);
  EXPECT_EQ(browserProcesses(), 0);
  EXPECT_THAT(temporary.list(), testing::IsEmpty());
}

Result BrowserTest::capture(const std::string& page, const Arguments& options) {
  Arguments arguments{"capture", url(page), "-o", "frame.matiz"};
  arguments.insert(arguments.end(), options.begin(), options.end());
  return run(arguments);
}

size_t BrowserTest::browserProcesses() const {
  size_t count = 0;
  for (const auto& process : std::filesystem::directory_iterator("/proc")) {
    std::ifstream file(process.path() / "cmdline");
    std::string command;
    std::getline(file, command, '\n');
    count += command.find(temporary.path()) != command.npos ? 1 : 0;
  }
  return count;
}

}  // namespace matiz::cli
