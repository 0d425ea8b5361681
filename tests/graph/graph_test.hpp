#pragma once

#include <string>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "matiz/build.hpp"
#include "matiz/flow.hpp"
#include "matiz/resources.hpp"
#include "support/errors.hpp"

/// `code`, which must fit one line, throws an Error that names that line and says `text`.
#define EXPECT_REFUSED(code, text)                                                           \
  EXPECT_THAT(matiz::test::errorFrom([&] { code; }),                                         \
              testing::AllOf(testing::StartsWith(fmt::format("{}:{}:", __FILE__, __LINE__)), \
                             testing::HasSubstr(text)))

namespace matiz::tsl {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// Values that no compiler can fold. They are made during static initialisation on purpose.
inline const Node kZero = uniform("zero", 0);
inline const Node kOne = uniform("one", 1);
inline const Node kYes = uniform("yes", true);
inline const Node kNo = uniform("no", false);
inline const Node kPoint = attribute("point", vec3);

inline RenderProgram shaded(const Node& color) {
  return {.colors = {color}};
}

template <class Body>
Node run(Body body, Where where = Where::current()) {
  return Fn(body)({Node(), where});
}

inline std::string wgslOf(const Node& color) {
  return build(shaded(color)).wgsl;
}

}  // namespace matiz::tsl
