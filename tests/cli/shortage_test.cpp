#include "cli/program.hpp"

namespace matiz::cli {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

class Shortage : public ProgramTest {
 protected:
  void SetUp() override {
    limits = {{RLIMIT_AS, rlim_t{1} << 30}};
    if (run({"--version"}).exitCode != 0) GTEST_SKIP() << "a sanitizer needs more address space";
  }

  void expectFailure(Arguments arguments, const std::string& start) {
    SCOPED_TRACE(arguments[0]);
    arguments.emplace_back("--json");
    const Result result = run(arguments);
    EXPECT_EQ(result.exitCode, 3);
    EXPECT_THAT(result.err, AllOf(StartsWith(start), HasSubstr("only 1024 MiB")));
    EXPECT_EQ(result.json().at("error").get<std::string>() + '\n', result.err);
  }
};

TEST_F(Shortage, OfMemoryIsExit3) {
  expectFailure({"count", "good.glsl", "--size", "16384x16384"}, "error: out of memory");
}

TEST_F(Shortage, OfThreadsIsNoCrash) {
  // Each thread's stack is then larger than the address space.
  limits.emplace_back(RLIMIT_STACK, rlim_t{2} << 30);
  if (run({"--version"}).exitCode != 0) GTEST_SKIP() << "the stack's limit cannot be raised";
  expectFailure({"compile", "good.glsl", "--to", "wgsl", "-o", "out"},
                "error: 'matiz compile' ran out of memory or of threads");
  expectFailure({"profile", "good.glsl"}, "error: 'matiz profile' ran out of memory or of threads");
}

}  // namespace
}  // namespace matiz::cli
