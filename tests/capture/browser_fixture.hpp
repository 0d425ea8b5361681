#pragma once

#include <string>

#include "cli/program.hpp"

namespace matiz::cli {

/// Serves tests/capture/pages on loopback, and checks after each test that nothing of a browser is
/// left. Its tests are skipped without Chromium or the npm packages.
class BrowserTest : public ProgramTest {
 protected:
  void SetUp() override;
  void TearDown() override;

  std::string url(const std::string& page) const { return origin_ + "/" + page; }
  /// Into `frame.matiz`.
  Result capture(const std::string& page, const Arguments& options = {});
  /// Processes that were given this test's temporary folder.
  size_t browserProcesses() const;

  test::TempFolder temporary;

 private:
  int server_ = -1;
  std::string origin_;
};

}  // namespace matiz::cli
