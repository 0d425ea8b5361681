#pragma once

#include <string>
#include <vector>

#include "base/file.hpp"

namespace matiz::test {

struct WgslCase {
  std::string title;
  std::string source;
};

/// The modules of a file in `cases`. Each follows a line that starts with "//# ", its title.
inline std::vector<WgslCase> wgslCases(const std::string& name) {
  const std::string text = readText("tests/wgsl_read/cases/" + name + ".txt").text;
  const std::string mark = "\n//# ";
  std::vector<WgslCase> cases;
  for (size_t next = text.find(mark); next != std::string::npos;) {
    const size_t title = next + mark.size();
    const size_t source = text.find('\n', title) + 1;
    next = text.find(mark, source);
    cases.push_back({text.substr(title, source - 1 - title), text.substr(source, next - source)});
  }
  return cases;
}

}  // namespace matiz::test
