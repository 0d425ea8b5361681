#include <cstdio>

#include <matiz/accessors.hpp>
#include <matiz/build.hpp>
#include <matiz/compile.hpp>

int main() {
  using namespace matiz::tsl;
  const Shader shader = build(RenderProgram{.colors = {sin(screenUV.x() * 3) * 0.5 + 0.5}});
  std::puts(shader.wgsl.c_str());
  std::puts(matiz::compileToGlsl({{"wave.wgsl", shader.wgsl}}).fragment.c_str());
}
