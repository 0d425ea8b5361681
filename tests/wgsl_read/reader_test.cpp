#include "wgsl/reader.hpp"

#include <filesystem>

#include <gmock/gmock.h>

#include "base/file.hpp"
#include "glsl/writer.hpp"
#include "support/errors.hpp"
#include "support/glslang.hpp"
#include "support/tint.hpp"
#include "wgsl/writer.hpp"
#include "wgsl_read/cases.hpp"

namespace matiz::wgsl {
namespace {

using testing::HasSubstr;

std::string rewritten(const std::string& text) {
  const SourceFile file{"a.wgsl", text};
  return write(read({&file, 1})).text;
}

std::string compute(const std::string& body, const std::string& before = "") {
  return before + "@compute @workgroup_size(1) fn main() {\n" + body + "}";
}

void expectTint(bool accepts, const std::vector<std::string>& modules) {
  if (!test::hasTint()) GTEST_SKIP() << "run `npm ci` to install Tint";
  const std::vector<std::string> errors = test::tintErrors(modules);
  for (size_t i = 0; i < errors.size(); ++i) {
    EXPECT_EQ(errors[i].empty(), accepts) << errors[i] << modules[i].substr(0, 1000);
  }
}

/// Returns their sources. A title is the place of the error and a part of its message.
std::vector<std::string> expectRefused(const std::string& cases) {
  std::vector<std::string> modules;
  for (const auto& [title, source] : test::wgslCases(cases)) {
    modules.push_back(source);
    const std::string error = test::errorFrom([&] { rewritten(modules.back()); });
    const size_t space = title.find(' ');
    EXPECT_THAT(error, testing::AllOf(testing::StartsWith("a.wgsl:" + title.substr(0, space) + ":"),
                                      HasSubstr(title.substr(space + 1))));
  }
  EXPECT_FALSE(modules.empty());
  return modules;
}

TEST(Reader, TakesWhatTintTakesAndWritesItBack) {
  std::vector<std::string> modules = {
      compute("const_assert -1.5 % 2 == -1.5 && (1 << 40) > 0; /* /* */ */ let é = 1--0x1p2;"),
      compute("const_assert pack4xI8Clamp(vec4(-200, 1, 2, 3)) == 0x03020180u;"
              "const_assert dot4I8Packed(0xFF02, 0x0304) == 5;"),
      compute("var a = array(1, 2); loop { var i = 1; let p = &a[i]; if *p > 1 { continue; }"
              "continuing { *p += i; break if i > 0; } }"),
      compute("w[0] = modf(f32(n)).fract; f(&w[1]);",
              "var<workgroup> w: array<f32, n * 2>; @id(3) override n = 4u;"
              "fn f(p: ptr<workgroup, f32>) { *p = 1; }"),
      compute("if atomicCompareExchangeWeak(&a, 0, 1).exchanged { atomicAdd(&a, 2); }",
              "var<workgroup> a: atomic<u32>;"),
      "enable f16; @group(0) @binding(0) var t: texture_external; @group(0) @binding(1) var s: "
      "sampler; @fragment fn f(@location(0) p: vec2h) -> @location(0) vec4f {"
      "return textureSampleBaseClampToEdge(t, s, vec2f(p)); }"};
  for (size_t i = 0, count = modules.size(); i < count; ++i)
    modules.push_back(rewritten(modules[i]));
  expectTint(true, modules);
}

TEST(Reader, WritesEachValidCaseAsWgslThatTintTakes) {
  std::vector<std::string> modules;
  for (const auto& [title, source] : test::wgslCases("valid")) {
    SCOPED_TRACE(title);
    modules.push_back(source);
    for (int round = 0; round < 2; ++round)
      EXPECT_EQ(test::errorFrom([&] { modules.push_back(rewritten(modules.back())); }), "");
  }
  ASSERT_FALSE(modules.empty());
  expectTint(true, modules);
}

TEST(Reader, WritesEachValidCaseAsGlslOrNamesWhatGlslLacks) {
  if (!test::hasGlslang()) GTEST_SKIP() << "install glslang-tools";
  std::vector<test::GlslStage> stages;
  for (const test::WgslCase& valid : test::wgslCases("valid")) {
    const SourceFile file{valid.title, valid.source};
    glsl::Output output;
    EXPECT_THAT(test::errorFrom([&] { output = glsl::write(read({&file, 1})); }),
                testing::AnyOf("", HasSubstr("GLSL ES 3.00 has no")));
    if (!output.vertex.empty()) stages.push_back({Stage::Vertex, output.vertex});
    if (!output.fragment.empty()) stages.push_back({Stage::Fragment, output.fragment});
  }
  EXPECT_GE(stages.size(), 15U);
  EXPECT_THAT(test::glslangErrors(stages), testing::Each(""));
}

TEST(Reader, RefusesWhatTintRefusesAndSaysWhere) {
  expectTint(false, expectRefused("invalid"));
  EXPECT_THAT(test::errorFrom([] { rewritten(compute("_ = " + std::string(9999, '('))); }),
              HasSubstr("nested more than"));
}

TEST(Reader, NamesWhatItDoesNotSupport) {
  expectTint(true, expectRefused("unsupported"));
}

TEST(Reader, LeavesItToTheDeviceToSayWhetherItExchanged) {
  const std::string text =
      rewritten(compute("let r = atomicCompareExchangeWeak(&a, 3, 4);"
                        "if r.exchanged { atomicStore(&a, u32(r.old_value == 3)); }",
                        "var<workgroup> a: atomic<u32>;"));
  EXPECT_THAT(text, testing::ContainsRegex(R"(ExchangeResult\(\w+\.old_value, \w+\.exchanged\))"));
  EXPECT_THAT(text, HasSubstr("r.old_value == 3u"));
}

TEST(Reader, KeepsNamesAndCopiesNoStruct) {
  const std::string text = rewritten(
      "const K = 2; struct V { @builtin(position) p: vec4f }"
      "@vertex fn v(@location(0) q: vec4f) -> V { var o: V; o.p = q * K; return o; }");
  EXPECT_THAT(text, HasSubstr("  out.p = in.q * K;\n  return out;"));
}

TEST(Reader, ReadsTheCorpusAndWhatWasWrittenOfIt) {
  const char* corpus = std::getenv("MATIZ_CORPUS");
  if (corpus == nullptr) GTEST_SKIP() << "MATIZ_CORPUS is not set";
  std::vector<std::string> modules;
  for (const auto& file : std::filesystem::directory_iterator(corpus + std::string("/wgsl"))) {
    if (file.path().extension() != ".wgsl") continue;
    modules.push_back(rewritten(readText(file.path()).text));
    EXPECT_NO_THROW(rewritten(modules.back())) << file.path();
  }
  EXPECT_FALSE(modules.empty());
  expectTint(true, modules);
}

}  // namespace
}  // namespace matiz::wgsl
