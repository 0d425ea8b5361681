#include "cli/program.hpp"

#include <csignal>
#include <cstdlib>
#include <sstream>

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace matiz::cli {
namespace {

void redirect(int descriptor, const std::string& path, int flags) {
  const int opened = open(path.c_str(), flags | O_NOCTTY, 0600);
  dup2(opened, descriptor);
  close(opened);
}

}  // namespace

nlohmann::json Result::json() const {
  return nlohmann::json::parse(out);
}

std::vector<nlohmann::json> Result::jsonLines() const {
  std::vector<nlohmann::json> values;
  std::istringstream lines(out);
  for (std::string line; std::getline(lines, line);) values.push_back(nlohmann::json::parse(line));
  return values;
}

ProgramTest::ProgramTest() {
  folder.write("good.glsl", kGood);
  folder.write("bad.glsl", kBad);
}

Result ProgramTest::run(const Arguments& arguments, const std::string& input) {
  return finish(start(arguments, input));
}

int ProgramTest::start(const Arguments& arguments, const std::string& input,
                       const std::string& terminal) {
  const std::string inputPath = streams_.write("in", input);
  if (const int process = fork(); process != 0) return process;

  constexpr int kWrite = O_WRONLY | O_CREAT | O_TRUNC;
  redirect(STDIN_FILENO, inputPath, O_RDONLY);
  redirect(STDOUT_FILENO, terminal.empty() ? streams_.path("out") : terminal, kWrite);
  redirect(STDERR_FILENO, terminal.empty() ? streams_.path("err") : terminal, kWrite);
  for (const auto& [name, value] : environment) setenv(name.c_str(), value.c_str(), 1);
  // A shell starts background jobs with it ignored.
  std::signal(SIGINT, SIG_DFL);
  Arguments words{MATIZ_PROGRAM};
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<char*> argv(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();
  for (const auto& [resource, most] : limits) {
    const rlimit limit{most, most};
    if (setrlimit(resource, &limit) != 0) _exit(126);
  }
  if (chdir(folder.path().c_str()) == 0) execv(argv[0], argv.data());
  _exit(127);
}

Result ProgramTest::finish(int process) const {
  int status = 0;
  waitpid(process, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), streams_.read("out"),
          streams_.read("err")};
}

bool ProgramTest::hasDevice() {
  static const bool found = run({"devices"}).exitCode == 0;
  return found;
}

bool ProgramTest::hasWebGpu() {
  static const bool found = run({"devices", "--backend", "webgpu"}).exitCode == 0;
  return found;
}

void ProgramTest::hideWebGpu() {
  environment.emplace_back("VK_ICD_FILENAMES", folder.path("nowhere.json"));
}

void ProgramTest::hideGles() {
  environment.emplace_back("__EGL_VENDOR_LIBRARY_FILENAMES", folder.path("nowhere.json"));
}

std::string ProgramTest::installFaultyDriver() const {
  const nlohmann::json manifest{
      {"file_format_version", "1.0.0"},
      {"ICD", {{"library_path", MATIZ_FAULTY_DRIVER}, {"api_version", "1.3.0"}}}};
  return streams_.write("driver.json", manifest.dump());
}

}  // namespace matiz::cli
