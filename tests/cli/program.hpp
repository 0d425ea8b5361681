#pragma once

#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <sys/resource.h>

#include "support/temp_folder.hpp"

namespace matiz::cli {

struct Result {
  int exitCode = 0;  ///< Minus the signal, where one ended it.
  std::string out;
  std::string err;

  /// Throws unless standard output is exactly one JSON value.
  nlohmann::json json() const;
  std::vector<nlohmann::json> jsonLines() const;
};

/// Runs the built program in a folder of its own, which holds `good.glsl` and `bad.glsl`.
class ProgramTest : public testing::Test {
 protected:
  using Arguments = std::vector<std::string>;

  ProgramTest();

  Result run(const Arguments& arguments, const std::string& input = {});
  /// Returns the process's id. With a `terminal`, that takes standard output and error.
  int start(const Arguments& arguments, const std::string& input = {},
            const std::string& terminal = {});
  Result finish(int process) const;

  bool hasDevice();
  bool hasWebGpu();
  void hideWebGpu();
  void hideGles();
  /// Returns the path of its manifest.
  std::string installFaultyDriver() const;

  static constexpr const char* kGood =
      "void mainImage(out vec4 c, vec2 p) { c = vec4(p / iResolution.xy, fract(iTime), 1); }\n";
  static constexpr const char* kBad = "void mainImage(out vec4 c, vec2 p) {\n  c = oops;\n}\n";

  test::TempFolder folder;
  std::vector<std::pair<std::string, std::string>> environment;
  std::vector<std::pair<decltype(RLIMIT_AS), rlim_t>> limits;

 private:
  test::TempFolder streams_;
};

}  // namespace matiz::cli
