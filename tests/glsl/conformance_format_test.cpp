#include <vector>

#include <gmock/gmock.h>

#include "support/conformance.hpp"
#include "support/errors.hpp"

namespace matiz::test::conformance {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* kFile = R"(
  group casts "A description"  # A comment.
    case widen
      version 300 es
      values {
        input int n = [ 1 | -2 ];
        output mat3x2 m = mat3x2(1.0, 0.0, 0.0, 1e1, 0.0, -0.5);
      }
      both ""
        #version 300 es
        ${DECLARATIONS}
        void main() { ${SETUP} m = mat3x2(\\
          n); ${OUTPUT} }
      ""
    end
  end
  case apart
    expect link_fail
    vertex "" ${VERTEX_DECLARATIONS} ""
    fragment "" void main() { ${FRAG_COLOR} = vec4(0); } ""
  end
)";

TEST(ConformanceFormat, ASourceForBothStagesGivesACaseForEach) {
  const std::vector<Case> cases = parseCases(kFile, "file");
  ASSERT_EQ(cases.size(), 3U);
  EXPECT_EQ(cases[0].name, "file/casts/widen.vertex");
  EXPECT_THAT(cases[0].vertex, StartsWith("#version 300 es\nin highp vec4 dEQP_Position;"));
  EXPECT_THAT(cases[0].vertex, HasSubstr("mat3x2(\\\n  n)"));
  EXPECT_EQ(cases[1].name, "file/casts/widen.fragment");
  EXPECT_THAT(cases[1].fragment, HasSubstr("abs(m[2] - ref_m[2])"));
  EXPECT_EQ(cases[2].version, 100U);
  EXPECT_EQ(cases[2].expectation, Expectation::LinkFail);
  EXPECT_THAT(cases[2].fragment, HasSubstr("gl_FragColor = vec4(0);"));
}

TEST(ConformanceFormat, EveryValueHasComponentsForEveryDraw) {
  const Case widen = parseCases(kFile, "file").front();
  EXPECT_EQ(widen.drawCount, 2U);
  EXPECT_EQ(widen.attributes.at(0).name, "a_n");
  EXPECT_THAT(widen.attributes.at(0).draws, ElementsAre(ElementsAre(1), ElementsAre(-2)));
  EXPECT_EQ(widen.uniforms.at(0).type, (Type{.rows = 2, .columns = 3}));
  EXPECT_THAT(widen.uniforms.at(0).draws.at(1), ElementsAre(1, 0, 0, 10, 0, -0.5));
}

TEST(ConformanceFormat, RefusesWhatItDoesNotKnow) {
  EXPECT_THAT(errorFrom([] { parseCases("case a\nrequire b end", "file"); }),
              HasSubstr("file:2: unexpected 'require'"));
  EXPECT_THAT(errorFrom([] { parseCases(R"(case a both "" ${NEW} "" end)", "file"); }),
              HasSubstr("unknown placeholder ${NEW}"));
}

}  // namespace
}  // namespace matiz::test::conformance
