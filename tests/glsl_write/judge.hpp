#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <gmock/gmock.h>

#include "glsl/reader.hpp"
#include "glsl/writer.hpp"
#include "support/errors.hpp"
#include "support/glslang.hpp"

namespace matiz::glsl {

using testing::HasSubstr;
using testing::Not;

/// A GLSL ES 300 fragment shader, less the lines that give it `v`, `n` and `colour`.
inline ir::Module readFragment(std::string_view source) {
  const StageSource stage{{"test.frag",
                           "#version 300 es\nprecision highp float; precision highp int;\n"
                           "in vec4 v; flat in ivec4 n; out vec4 colour;\n" +
                               std::string(source)}};
  return read({&stage, 1}).module;
}

/// Expects that glslang accepts each stage, and that they read back and link as strict ES 300.
inline void expectLegal(const std::vector<Output>& outputs) {
  std::vector<test::GlslStage> stages;
  for (const Output& output : outputs) {
    std::vector<StageSource> sources;
    if (!output.vertex.empty()) sources.push_back({{"out.vert", output.vertex}, Stage::Vertex});
    if (!output.fragment.empty())
      sources.push_back({{"out.frag", output.fragment}, Stage::Fragment});
    for (const StageSource& source : sources) stages.push_back({*source.stage, source.file.text});
    EXPECT_EQ(test::errorFrom([&] { read(sources, {.dialect = Dialect::Es300}); }), "");
  }
  if (!test::hasGlslang()) GTEST_SKIP() << "install glslang-tools";
  const std::vector<std::string> errors = test::glslangErrors(stages);
  for (size_t i = 0; i < errors.size(); ++i) {
    EXPECT_EQ(errors[i], "") << stages[i].text.substr(0, 1500);
  }
}

/// Judges all that a test writes, at its end.
class GlslWriter : public testing::Test {
 protected:
  void TearDown() override { expectLegal(outputs_); }

  Output written(ir::Module module, const WriteOptions& options = {}) {
    return outputs_.emplace_back(write(std::move(module), options));
  }

  /// The fragment stage, after the lines that every one starts with.
  std::string fragment(ir::Module module) {
    constexpr std::string_view kLast = "precision highp int;\n";
    const std::string text = written(std::move(module)).fragment;
    return text.substr(text.find(kLast) + kLast.size());
  }

  std::string fragment(std::string_view glsl) { return fragment(readFragment(glsl)); }

 private:
  std::vector<Output> outputs_;
};

}  // namespace matiz::glsl
