#include <cstdlib>
#include <filesystem>

#include "base/file.hpp"
#include "judge.hpp"
#include "support/conformance.hpp"
#include "support/op_samples.hpp"

namespace matiz::glsl {
namespace {

TEST(Glslang, RefusesBadGlsl) {
  if (!test::hasGlslang()) GTEST_SKIP() << "install glslang-tools";
  const std::vector<test::GlslStage> stages{
      {Stage::Vertex, "#version 300 es\nvoid main() { float x = 1; }"},
      {Stage::Vertex, "#version 300 es\nvoid main() {}"},
      {Stage::Fragment, "#version 300 es\nvoid main() { int x = bitCount(1); }"}};
  EXPECT_THAT(test::glslangErrors(stages),
              testing::ElementsAre(HasSubstr("cannot convert"), "", HasSubstr("bitCount")));
}

TEST_F(GlslWriter, WritesEveryRowWithAnyOperandsConstant) {
  for (const ir::OpInfo& row : ir::allOps()) {
    if (!row.signature.empty()) written(test::sampleOf(row));
  }
}

TEST_F(GlslWriter, WritesTheGlslCorpus) {
  const char* corpus = std::getenv("MATIZ_CORPUS");
  if (corpus == nullptr) GTEST_SKIP() << "MATIZ_CORPUS is not set";
  for (const char* folder : {"shadertoy", "glsl", "glmark2"}) {
    for (const auto& file :
         std::filesystem::directory_iterator(std::filesystem::path(corpus) / folder)) {
      const std::string extension = file.path().extension();
      if (extension != ".glsl" && extension != ".frag" && extension != ".vert") continue;
      const StageSource stage{readText(file.path())};
      written(read({&stage, 1}).module);
    }
  }
}

TEST_F(GlslWriter, WritesTheConformanceCases) {
  const std::vector<test::conformance::Case> cases = test::conformance::loadCases();
  if (cases.empty()) GTEST_SKIP() << "MATIZ_TESTDATA is not set";
  // Neighbours differ in little but a type.
  constexpr size_t kStride = 7;
  for (size_t i = 0; i < cases.size(); i += kStride) {
    if (!cases[i].mustBuild()) continue;
    const StageSource stages[] = {{{cases[i].name, cases[i].vertex}, Stage::Vertex},
                                  {{cases[i].name, cases[i].fragment}, Stage::Fragment}};
    const Dialect dialect = cases[i].version == 100 ? Dialect::Es100 : Dialect::Es300;
    written(read(stages, {.dialect = dialect}).module);
  }
}

}  // namespace
}  // namespace matiz::glsl
