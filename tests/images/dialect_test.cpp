// Desktop GLSL and three.js on the device. Operands are uniforms with initial values, so that no
// compiler folds them, and each value is worked out on paper.

#include <gmock/gmock.h>

#include "images/fixture.hpp"
#include "scene/image_file.hpp"
#include "scene/load.hpp"

namespace matiz::test {
namespace {

using testing::ElementsAre;

class Dialects : public PictureTest {
 protected:
  frame::Texel colourOf(const std::string& source) {
    const std::string path = writeFile("case.frag", source);
    return render(scene::loadScene({&path, 1}, options).frame).at(0, 0);
  }

  frame::Texel desktop(const std::string& globals, const std::string& body) {
    return colourOf("#version 450\nout vec4 o;\n" + globals + "\nvoid main() {" + body + "}");
  }

  /// Red is `texels`, from the top left.
  void addTexture(const std::string& name, const std::array<double, 4>& texels) {
    frame::Image image = frame::Image::blank(ir::TextureFormat::RGBA32Float, {2, 2});
    for (uint32_t i = 0; i < 4; ++i) image.set(i % 2, i / 2, 0, {texels[i], 0, 0, 1});
    options.textures.push_back({name, writeFile(name + ".exr", scene::encodeExr(image))});
  }

  scene::Options options{.size = {{1, 1}}, .format = ir::TextureFormat::RGBA32Float};
};

TEST_P(Dialects, ConvertsLateAndPicksTheNearestOverload) {
  EXPECT_THAT(
      desktop(R"(uniform int n = 7; float f(float x) { return 1; } float f(int x) { return 2; }
                         void half_(int a, out int b) { b = a / 2; })",
              "o.x = n / 2 * 1.5; o.y = f(n) * 10 + f(uint(n)); half_(n, o.z); o.w = -n + 8u;"),
      ElementsAre(4.5, 21, 3, 1));
}

TEST_P(Dialects, ArraysOfArraysKeepTheirOrder) {
  EXPECT_THAT(
      desktop("uniform float a[2][3] = {{1, 2, 3}, {4, 5, 6}}; uniform mat2 m = {{1, 2}, {3, 4}};",
              "o = vec4(a[1][0], a[0][2], a.length() * 10 + a[0].length(), m[1].x);"),
      ElementsAre(4, 3, 23, 3));
}

TEST_P(Dialects, Bits) {
  EXPECT_THAT(desktop("uniform int n = -16; uniform uint z = 0;",
                      "o = vec4(bitCount(n), findMSB(n), findLSB(z), bitfieldExtract(n, 2, 4));"),
              ElementsAre(28, 3, -1, -4));
  EXPECT_THAT(desktop("uniform uint big = 0xFFFFFFFFu; uniform int n = -3;", R"(
                uint carry, high, low; int top, bottom;
                uaddCarry(big, 2u, carry); umulExtended(big, big, high, low);
                imulExtended(n, 0x40000000, top, bottom);
                o = vec4(carry + low, big - high, top, bottom >> 28);)"),
              ElementsAre(2, 1, -1, 4));
  EXPECT_THAT(desktop("uniform float x = 12;",
                      "int e; o.x = frexp(x, e); o.yzw = vec3(e, ldexp(x, -2), fma(x, 2, 1));"),
              ElementsAre(0.75, 4, 3, 25));
}

TEST_P(Dialects, AGatherStartsAtTheUpperLeft) {
  addTexture("t", {1, 2, 3, 4});
  EXPECT_THAT(desktop("uniform sampler2D t;", "o = textureGather(t, vec2(0.5));"),
              ElementsAre(1, 2, 4, 3));
}

TEST_P(Dialects, AMemberArrivesAtItsOffset) {
  options.uniforms = {{"p.a", {1, 2}}, {"p.b", {3, 4}}};
  EXPECT_THAT(desktop("layout(push_constant) uniform P { layout(offset = 16) vec2 a; layout(offset "
                      "= 64) vec2 b; } p;",
                      "o = vec4(p.a, p.b);"),
              ElementsAre(1, 2, 3, 4));
}

TEST_P(Dialects, ALoopIndexPicksASampler) {
  addTexture("t[0]", {1, 1, 1, 1});
  addTexture("t[1]", {2, 2, 2, 2});
  addTexture("t[2]", {3, 3, 3, 3});
  options.source.dialect = glsl::Dialect::Es100;
  EXPECT_THAT(colourOf(R"(precision highp float; uniform sampler2D t[3];
    void add(sampler2D s, inout float sum) { sum = sum * 10.0 + texture2D(s, vec2(0.5)).r; }
    void main() {
      for (int i = 0; i < 3; ++i) { gl_FragColor[i] = texture2D(t[i], vec2(0.5)).r; add(t[2 - i], gl_FragColor.a); }
    })"),
              ElementsAre(1, 2, 3, 321));
}

TEST_P(Dialects, ThreesColourFunctions) {
  EXPECT_THAT(colourOf(R"(void main() {
      vec4 grey = vec4(gl_FragCoord.x);
      gl_FragColor = vec4(sRGBTransferOETF(grey).r, sRGBTransferEOTF(grey).r, luminance(vec3(0, 1, 0)), 1);
    })"),
              testing::Pointwise(testing::DoubleNear(1e-3), {0.7354, 0.2140, 0.7152, 1.0}));
}

MATIZ_ON_BACKENDS(Dialects, device::Backend::WebGpu);

}  // namespace
}  // namespace matiz::test
