#include <gmock/gmock.h>

#include "glsl/reading.hpp"

namespace matiz::glsl {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> namesOf(const ir::Module& module, const std::vector<ir::GlobalId>& ids) {
  std::vector<std::string> names(ids.size());
  std::ranges::transform(ids, names.begin(), [&](ir::GlobalId id) { return module.nameOf(id); });
  return names;
}

constexpr const char* kThreeVertex = R"(varying vec2 vUv;
  void main() { vUv = uv; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); })";

TEST(Three, DeclaresTheAttributesThatAreUsed) {
  const ir::Module module = readPair(kThreeVertex, R"(varying vec2 vUv; uniform sampler3D t;
    layout(location = 1) out vec4 second;
    void main() { gl_FragColor = linearToOutputTexel(texture2D(t, cameraPosition)); })")
                                .module;
  EXPECT_THAT(namesOf(module, module.entryPoints[0].inputs), ElementsAre("position", "uv"));
  EXPECT_THAT(namesOf(module, module.entryPoints[1].outputs),
              ElementsAre("pc_fragColor", "second"));
}

TEST(Three, TakesGlsl3Style) {
  const ir::Module module =
      readPair(kThreeVertex,
               "in vec2 vUv; out vec4 o; void main() { o = vec4(luminance(vUv.xyx)); }")
          .module;
  EXPECT_THAT(namesOf(module, module.entryPoints[1].outputs), ElementsAre("o"));
}

TEST(Three, GivesARawMaterialOnlyMacros) {
  const std::string raw = "attribute vec4 position; uniform mat4 normalMatrix;\n";
  EXPECT_EQ(errorIn(raw + "void main() { gl_Position = position * float(NUM_POINT_LIGHTS); }",
                    Dialect::Three),
            "");
  EXPECT_THAT(errorIn(raw + "void main() { gl_Position = tangent; }", Dialect::Three),
              HasSubstr("'tangent' is not declared"));
}

TEST(Three, UnrollsLoopsAndSaysWhichLightsItAssumed) {
  const Program program = readShader(R"(
    #pragma unroll_loop_start
    for ( int i = 0; i < NUM_DIR_LIGHTS; i ++ ) { uniform float light; }
    #pragma unroll_loop_end
    void main() {})");
  ASSERT_EQ(program.assumedMacros.size(), 1U);
  EXPECT_EQ(program.assumedMacros[0].name, "NUM_DIR_LIGHTS");
  EXPECT_THAT(valueOf("int", R"(0
    #pragma unroll_loop_start
    for ( int i = 1; i < 4; i ++ ) {
      #if UNROLLED_LOOP_INDEX != 2
      + a[ i ] * UNROLLED_LOOP_INDEX
      #endif
    }
    #pragma unroll_loop_end
    )",
                      "const int a[4] = int[](1, 10, 100, 1000);"),
              ElementsAre(3010));
}

TEST(Three, LeavesALoopOfAnotherFormAsItIs) {
  EXPECT_EQ(errorIn(R"(#define N 3
    void main() {
    #pragma unroll_loop_start
    for ( int i = 0; i < N; i ++ ) { if (i > 1) break; }
    #pragma unroll_loop_end
    })"),
            "");
}

}  // namespace
}  // namespace matiz::glsl
