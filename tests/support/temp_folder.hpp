#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace matiz::test {

/// A new folder that is removed, with all that it holds, at the end of the test.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  std::string path(std::string_view name = {}) const;
  /// Returns the file's path.
  std::string write(std::string_view name, std::string_view bytes) const;
  std::string read(std::string_view name) const;
  /// In order. Empty for a folder that does not exist.
  std::vector<std::string> list(std::string_view name = {}) const;

 private:
  std::string root_;
};

}  // namespace matiz::test
