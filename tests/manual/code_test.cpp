// The C++ that the manual shows. CMakeLists.txt takes it from the pages.

#include <string>

#include <gmock/gmock.h>

#include "matiz/accessors.hpp"
#include "matiz/compile.hpp"

// NOLINTBEGIN(bugprone-suspicious-include)
namespace {

using testing::HasSubstr;

TEST(ManualCode, TheReadmesWaveBuilds) {
#include "README-1.cpp"
  EXPECT_THAT(build(RenderProgram{.colors = {wave}}).wgsl, HasSubstr("sin("));
}

TEST(ManualCode, TheFirstGraphGivesAShader) {
#include "nodes-1.cpp"
  EXPECT_THAT(shader.wgsl, HasSubstr("sin("));
}

TEST(ManualCode, BindingsArePinned) {
  using namespace matiz::tsl;
  const Node position = cameraProjectionMatrix * cameraViewMatrix * vec4(positionLocal, 1);
  const RenderProgram program{.position = position, .colors = {texture("albedo", uv()) * time_}};
#include "nodes-2.cpp"
  EXPECT_THAT(shader.wgsl,
              testing::AllOf(HasSubstr("@group(1) @binding(1) var albedo_sampler"),
                             HasSubstr("@group(2) @binding(0)"), HasSubstr("@location(3) uv")));
}

TEST(ManualCode, TextGoesToWgslAndBack) {
  const std::string vertexText = "attribute vec4 place; void main() { gl_Position = place; }";
  const std::string fragmentText = "void main() { gl_FragColor = vec4(STEPS); }";
#include "install-1.cpp"
  EXPECT_THAT(again.fragment, HasSubstr("16.0"));
}

}  // namespace
// NOLINTEND(bugprone-suspicious-include)
