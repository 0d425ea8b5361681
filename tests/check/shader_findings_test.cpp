// Each finding about a shader's text: where it fires, and a near miss.

#include "check/checked.hpp"
#include "scene/parse.hpp"
#include "study/check/branches.hpp"

namespace matiz::study::check {
namespace {

constexpr const char* kHeavy =
    "float heavy(float x) { for (int i = 0; i < 16; i++) x = sin(x) + 1.; return x; }";

TEST_F(Checked, AUniformLoopIsHoistable) {
  EXPECT_THAT(
      image("float s = iTime;\nfor (int i = 0; i < 16; i++) s = sin(s);\nc = vec4(s * p.x * p.y);"),
      ElementsAre("hoistable-work:3:warning"));
  EXPECT_THAT(first().message, HasSubstr("uniforms alone"));
  // A round is a sine, a step and a test; the last test fails, and the Loop itself is one more.
  EXPECT_NEAR(first().cost.amount / (32 * 32), 16 * 6, 4);
  EXPECT_THAT(image("float s = p.x;\nfor (int i = 0; i < 16; i++) s = sin(s);\nc = vec4(s);"),
              IsEmpty());
}

TEST_F(Checked, OnlyTheUniformCallOfAFunctionIsHoistable) {
  EXPECT_THAT(image("c = vec4(heavy(p.x));\nc.g *= heavy(iTime);", kHeavy),
              ElementsAre("hoistable-work:4:warning"));
  EXPECT_NEAR(first().cost.share, 0.5, 0.05);
}

TEST_F(Checked, AffineWorkIsHoistableAndLightingIsNot) {
  const std::string start = "uniform mat4 a, b; varying vec4 v;\nvoid main() {\n";
  EXPECT_THAT(run("a.frag", start + "gl_FragColor = a * (b * v); }"),
              ElementsAre("hoistable-work:3:note"));
  EXPECT_THAT(first().message, HasSubstr("affine"));
  EXPECT_THAT(run("a.frag", start + "gl_FragColor = a * (b * normalize(v)); }"), IsEmpty());
}

TEST_F(Checked, NothingIsHoistableWhereVerticesOutnumberFragments) {
  const std::string shader =
      std::string(kHeavy) +
      "\nuniform float t; void main() { gl_FragColor = gl_FragCoord * heavy(t); }";
  options.mesh = "sphere";
  EXPECT_THAT(run("a.frag", shader), ElementsAre("tiny-triangles:2:warning"));
}

constexpr const char* kLit =
    "in vec3 position, normal; uniform vec3 light; out float shade;\nvoid main() {\n";

TEST_F(Checked, LightingPerVertex) {
  const auto lit = [&](const std::string& shade) {
    return vertex(kLit + ("float cosine = dot(normal, light);\nshade = " + shade) +
                  ";\ngl_Position = vec4(position, 1); }");
  };
  EXPECT_THAT(lit("pow(max(cosine, 0.), 32.)"), ElementsAre("vertex-lighting:5:warning"));
  EXPECT_EQ(first().cost.amount, 32 * 32);
  EXPECT_THAT(lit("max(cosine, 0.)"), ElementsAre("vertex-lighting:5:note"));
  EXPECT_THAT(lit("cosine * .5 + .5"), IsEmpty());
  EXPECT_THAT(lit("pow(max(position.x, 0.), 2.)"), IsEmpty());
}

TEST_F(Checked, ADivergentBranchAndACoherentOne) {
  const auto branch = [&](const std::string& condition) {
    return image("if (" + condition + ") c = vec4(heavy(p.x));\nelse c = vec4(heavy(p.y));",
                 kHeavy);
  };
  const auto coherence = [&] { return classifyBranches(scene.frame, counts).back().coherence; };
  EXPECT_THAT(branch("fract(p.x * .5) < .5"), ElementsAre("divergent-branch:3:warning"));
  EXPECT_EQ(coherence(), Coherence::Divergent);
  EXPECT_THAT(first().message, HasSubstr("`fract(p.x * .5) < .5` in 100% of the waves"));
  EXPECT_NEAR(first().cost.share, 1, 0.01);
  EXPECT_THAT(branch("p.x < 12."), IsEmpty());
  EXPECT_EQ(coherence(), Coherence::Coherent);
  EXPECT_THAT(branch("p.x < 16."), IsEmpty());
  EXPECT_EQ(coherence(), Coherence::Coherent) << "no wave splits, but one could";
  EXPECT_THAT(branch("iTime < 12."), IsEmpty());
  EXPECT_EQ(coherence(), Coherence::Uniform);
}

TEST_F(Checked, DivergenceIsBlamedOnItsCause) {
  EXPECT_THAT(image("c = p.xyxy;\nif (p.y > 0.) {\nfor (int i = 0; i < int(p.x) % 8 * 8; i++) c = "
                    "sin(c);\n}"),
              ElementsAre("divergent-branch:4:warning"));
  EXPECT_THAT(
      image("c = p.xyxy;\nif (fract(p.x * .5) < .5) return;\nc = vec4(heavy(p.x));", kHeavy),
      ElementsAre("divergent-branch:4:warning"));
}

TEST_F(Checked, DivergenceByAGuessedTextureIsANote) {
  const std::string body = "c = texture(iChannel0, p / 256.);\nif (c.r < .5) c = vec4(heavy(p.x));";
  EXPECT_THAT(image(body, kHeavy), ElementsAre("divergent-branch:4:note"));
  EXPECT_THAT(first().message, HasSubstr("--texture iChannel0=FILE"));
  options.textures = {scene::parseTextureSetting("iChannel0=noise:256x256:rgba8unorm")};
  EXPECT_THAT(image(body, kHeavy), ElementsAre("divergent-branch:4:warning"));
}

TEST_F(Checked, NanThroughMix) {
  const std::string start = "float k = p.x - 8.;\n";
  EXPECT_THAT(image(start + "float r = sqrt(k);\nc = vec4(mix(1., r, step(0., k)));"),
              ElementsAre("nan-through-mix:4:warning"));
  EXPECT_EQ(first().cost.amount, 8 * 32);
  EXPECT_EQ(first().related.at(0).location->line, 3);
  EXPECT_THAT(image(start + "c = vec4(float(k > 0.) * log(k));"),
              ElementsAre("nan-through-mix:3:warning"));
  EXPECT_THAT(image(start + "c = vec4(mix(1., sqrt(max(k, 0.)), step(0., k)));"), IsEmpty());
  EXPECT_THAT(image(start + "c = vec4(k > 0. ? sqrt(k) : 1.);"), IsEmpty());
  EXPECT_THAT(image(start + "c = vec4(mix(1., sqrt(k), k > 0.));"),
              ElementsAre("undefined-result:3:note"));
}

TEST_F(Checked, AMixThatGuardsIsFoundThoughNoLaneNeedsIt) {
  const auto guarded = [&](const std::string& weight) {
    return image("vec2 v = p - 16.;\nc.xy = mix(vec2(1, 0), normalize(v), " + weight + ");");
  };
  EXPECT_THAT(guarded("step(1e-6, length(v))"), ElementsAre("nan-through-mix:3:warning"));
  EXPECT_EQ(first().cost.amount, 0);
  EXPECT_THAT(guarded("step(4., length(v))"), IsEmpty());
}

TEST_F(Checked, AnUndefinedResult) {
  EXPECT_THAT(image("c = vec4(pow(p.x - 8., 2.6));"), ElementsAre("undefined-result:2:warning"));
  EXPECT_THAT(first().message,
              HasSubstr("256 lanes met a power outside its domain, such as pow(-7.5, 2.6)"));
  EXPECT_THAT(image("c = vec4(pow(floor(p.x), 2.6));"), IsEmpty());
}

TEST_F(Checked, WgslLoadsPastTheBorderAreOneNote) {
  options.textures = {scene::parseTextureSetting("t=noise:32x32:rgba8unorm")};
  EXPECT_THAT(run("a.wgsl", R"(@group(0) @binding(0) var t: texture_2d<f32>;
@fragment fn fs(@builtin(position) p: vec4f) -> @location(0) vec4f {
  let left = textureLoad(t, vec2i(p.xy) - vec2i(1, 0), 0);
  return left + textureLoad(t, vec2i(p.xy) + vec2i(2, 0), 0); })"),
              ElementsAre("undefined-result:4:note"));
  EXPECT_THAT(first().message, HasSubstr("on 2 lines"));
}

TEST_F(Checked, ATextureReadUnderAVaryingCondition) {
  const auto read = [&](const std::string& condition, const std::string& call) {
    return image("c = vec4(0);\nif (" + condition + ")\nc = " + call + ";");
  };
  EXPECT_THAT(read("p.x < 5.", "texture(iChannel0, p)"),
              ElementsAre("derivative-in-branch:4:warning"));
  EXPECT_THAT(first().message, testing::AllOf(HasSubstr("`texture(iChannel0, p)`"),
                                              HasSubstr("`p.x < 5.` of line 3")));
  EXPECT_EQ(first().cost.amount, 32);
  EXPECT_THAT(read("p.x < 8.", "dFdx(p.xyxy)"), ElementsAre("derivative-in-branch:4:note"));
  options.textures = {scene::parseTextureSetting("iChannel0=noise:4x4:rgba8unorm,linear")};
  EXPECT_THAT(read("p.x < 5.", "texture(iChannel0, p)"), ElementsAre("derivative-in-branch:4:note"))
      << "there is one level to choose";
  EXPECT_THAT(read("iTime < 50.", "texture(iChannel0, p)"), IsEmpty());
  EXPECT_THAT(read("p.x < 5.", "textureLod(iChannel0, p, 0.)"), IsEmpty());
}

TEST_F(Checked, AQuadAlsoBreaksByAJump) {
  const std::string look = "vec4 look(vec2 p) { return texture(iChannel0, p); }";
  EXPECT_THAT(image("c = vec4(0);\nif (p.x < 8.) return;\nc = look(p);", look),
              ElementsAre("derivative-in-branch:1:note"));
  EXPECT_EQ(first().related.at(0).location->line, 4);
  const std::string loop = "c = vec4(0);\nfor (int i = 0; i < 2; i++) {\nc += look(p);\nif (";
  EXPECT_THAT(image(loop + "p.x < 8.) break;\n}", look),
              ElementsAre("derivative-in-branch:1:note"));
  EXPECT_THAT(image(loop + "p.x < 8.) continue;\n}", look), IsEmpty());
  EXPECT_THAT(image("if (p.x < 8.) discard;\nc = look(p);", look), IsEmpty());
}

constexpr const char* kCorners =
    "out float shade;\nvec4 corner() { return vec4(gl_VertexID % 2, gl_VertexID / 2, 0, 1); }\n";

TEST_F(Checked, AGlslPositionThatIsNotWritten) {
  const auto main = [&](const std::string& body) {
    return vertex(kCorners + ("void main() {\n" + body + "\n}"));
  };
  EXPECT_THAT(main("shade = 1.;"), ElementsAre("position-unwritten:4:error"));
  EXPECT_THAT(main("if (gl_VertexID == 1)\nreturn;\ngl_Position = corner();"),
              ElementsAre("position-unwritten:6:error"));
  EXPECT_EQ(first().cost.amount, 1);
  EXPECT_THAT(main("if (gl_VertexID < 9) gl_Position = corner();"),
              ElementsAre("position-unwritten:5:warning"));
  EXPECT_THAT(
      main(
          "if (gl_VertexID < 1) gl_Position = corner(); else { gl_Position = -corner(); return; }"),
      IsEmpty());
  EXPECT_THAT(main("for (int i = 0; i < 4; i++) gl_Position[i] = corner()[i];"), IsEmpty());
  EXPECT_THAT(main("if (true) gl_Position = corner();"), IsEmpty());
  EXPECT_THAT(
      vertex(
          kCorners +
          std::string(
              "void place(out vec4 at) { at = corner(); }\nvoid main() { place(gl_Position); }")),
      IsEmpty());
}

TEST_F(Checked, AWgslPositionThatIsNotWritten) {
  const auto main = [&](const std::string& body) {
    return run("a.wgsl",
               "struct Out { @location(0) shade: vec4f, @builtin(position) at: vec4f }\n"
               "fn make(i: u32) -> Out { var o: Out; if (i > 0) { o.at = vec4f(1); } return o; }\n"
               "@vertex fn vs(@builtin(vertex_index) i: u32) -> Out {\n" +
                   body +
                   "\n}\n@fragment fn fs(in: Out) -> @location(0) vec4f { return in.shade; }");
  };
  EXPECT_THAT(main("var o: Out; o.shade = vec4f(1); return o;"),
              ElementsAre("position-unwritten:3:error"));
  EXPECT_THAT(main("var o: Out;\nif (i == 1) { return o; }\no.at = vec4f(1); return o;"),
              ElementsAre("position-unwritten:5:warning"));
  EXPECT_THAT(main("return make(i);"), ElementsAre("position-unwritten:2:warning"));
  EXPECT_THAT(
      main("var o: Out; if (i == 1) { o.at = vec4f(); return o; } o.at = vec4f(1); return o;"),
      IsEmpty());
  EXPECT_THAT(main("var o = make(i); o.at = vec4f(1); return o;"), IsEmpty());
  EXPECT_THAT(main("var sum: vec4f; for (var j = 0u; j < i; j++) { sum += vec4f(1); } return "
                   "Out(sum, sum + 1);"),
              IsEmpty());
}

TEST_F(Checked, ACommentSilencesOneFinding) {
  const std::string bad = "c.x = sqrt(p.x - 8.);";
  const std::string other = "\nc.y = log(p.y - 8.);";
  EXPECT_THAT(image(bad + " // matiz-ignore undefined-result: it is masked" + other),
              ElementsAre("undefined-result:3:warning"));
  EXPECT_TRUE(first().isSilenced);
  EXPECT_THAT(image("/* matiz-ignore overdraw, undefined-result */\r\n// More.\r\n" + bad + other),
              ElementsAre("undefined-result:5:warning"));
  for (const char* miss : {"// matiz-ignore overdraw: not undefined-result\n",
                           "// matiz-ignore undefined-result\n\n", "// matiz-ignore\n"}) {
    EXPECT_THAT(image(miss + bad), testing::SizeIs(1)) << miss;
  }
}

}  // namespace
}  // namespace matiz::study::check
