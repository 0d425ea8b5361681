#include <cstdlib>
#include <filesystem>

#include <gmock/gmock.h>

#include "base/file.hpp"
#include "glsl/reading.hpp"
#include "support/conformance.hpp"
#include "support/errors.hpp"

namespace matiz::glsl {
namespace {

namespace fs = std::filesystem;
namespace conformance = test::conformance;

TEST(ReaderCorpus, ReadsEveryShader) {
  const char* corpus = std::getenv("MATIZ_CORPUS");
  if (corpus == nullptr) GTEST_SKIP() << "MATIZ_CORPUS is not set";
  for (const std::string_view folder : {"shadertoy", "glsl", "glmark2"}) {
    size_t count = 0;
    for (const fs::path& path : fs::directory_iterator(fs::path(corpus) / folder)) {
      const StageSource stages[] = {{readText(path.string())}};
      const std::string error = test::errorFrom([&] {
        const Program program = read(stages);
        EXPECT_EQ(program.isMainImage, folder == "shadertoy") << path;
        EXPECT_EQ(program.module.entryPoints[0].stage == ir::Stage::Vertex,
                  path.extension() == ".vert")
            << path;
      });
      EXPECT_EQ(error, "");
      ++count;
    }
    EXPECT_GT(count, 0U) << folder;
  }
}

/// The error's text, which must be that of an input error; or "" if the stages are accepted.
std::string refusalOf(std::span<const StageSource> stages, Dialect dialect) {
  try {
    read(stages, {dialect});
    return "";
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), Error::Kind::Input) << error.what();
    return error.what();
  }
}

TEST(ReaderConformance, AcceptsAndRefusesAsExpected) {
  const std::vector<conformance::Case> cases = conformance::loadCases();
  if (cases.empty()) GTEST_SKIP() << "MATIZ_TESTDATA is not set";
  for (const conformance::Case& item : cases) {
    const Dialect dialect = item.version == 100 ? Dialect::Es100 : Dialect::Es300;
    const StageSource stages[] = {{{"case.vert", item.vertex}, ir::Stage::Vertex},
                                  {{"case.frag", item.fragment}, ir::Stage::Fragment}};
    const std::string refusal = refusalOf(stages, dialect);
    EXPECT_TRUE(refusal.empty() == item.mustBuild()) << item.name << ": " << refusal;
    if (item.expectation == conformance::Expectation::LinkFail) {
      EXPECT_EQ(refusalOf({stages, 1}, dialect) + refusalOf({stages + 1, 1}, dialect), "")
          << item.name;
    }
  }
}

}  // namespace
}  // namespace matiz::glsl
