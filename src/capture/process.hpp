#pragma once

// All that driving a browser needs of the operating system.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace matiz::capture {

/// The path of a program: `name` itself if that has a folder, or else the first on PATH.
std::optional<std::string> findProgram(const std::string& name);

bool runsAsRoot();
/// False only where it is certain that there is no GPU, which saves starting a browser to ask.
bool mayHaveGpu();

/// A browser with a fresh profile, spoken to through its debugging pipe. It and its profile are
/// gone after this object is, or after this process is, however that ends.
class BrowserProcess {
 public:
  BrowserProcess(const std::string& program, std::vector<std::string> arguments);
  BrowserProcess(const BrowserProcess&) = delete;
  BrowserProcess& operator=(const BrowserProcess&) = delete;
  ~BrowserProcess();

  /// A folder for files that the browser is to open. It goes with the profile.
  const std::string& folder() const { return folder_; }

  void write(std::string_view bytes) const;
  /// What has come within that time, which may be nothing. No value once the browser has ended.
  std::optional<std::string> read(int milliseconds) const;

  /// The last line that it printed.
  std::string lastWords() const;

 private:
  std::string logPath() const { return folder_ + "/log"; }

  std::string folder_;
  int keeper_ = -1;
  int lifeline_ = -1;
  int pipe_ = -1;
};

}  // namespace matiz::capture
