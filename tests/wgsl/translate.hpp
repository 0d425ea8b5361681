#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <gmock/gmock.h>

#include "glsl/reader.hpp"
#include "support/tint.hpp"
#include "wgsl/writer.hpp"

namespace matiz::wgsl {

/// A GLSL ES 300 fragment shader, less the lines that give it `v`, `n` and `colour`.
inline Output translate(std::string_view source) {
  const glsl::StageSource stage{{"test.frag",
                                 "#version 300 es\nprecision highp float;\n"
                                 "in vec4 v; flat in ivec4 n; out vec4 colour;\n" +
                                     std::string(source)}};
  return write(glsl::read({&stage, 1}).module);
}

inline void expectTintAccepts(const std::vector<std::string>& modules) {
  if (!test::hasTint()) GTEST_SKIP() << "run `npm ci` to install Tint";
  const std::vector<std::string> errors = test::tintErrors(modules);
  for (size_t i = 0; i < errors.size(); ++i) {
    EXPECT_EQ(errors[i], "") << modules[i].substr(0, 1500);
  }
}

}  // namespace matiz::wgsl
