#include <cstring>
#include <thread>

#include "graph/graph_test.hpp"
#include "graph/lower.hpp"
#include "ir/validate.hpp"
#include "support/tint.hpp"

namespace matiz::tsl {
namespace {

/// How deep in blocks analysis puts each `op` of the fragment stage, and an "!" for a temporary.
std::string placesOf(std::string_view op, const Node& color) {
  const std::string text = dump(shaded(color), Phase::Analysis);
  const std::string pattern = fmt::format("= {} ", op);
  std::string places;
  for (size_t at = text.find(pattern); at < text.find("\nvertex");
       at = text.find(pattern, at + 1)) {
    const size_t start = text.rfind('\n', at) + 1;
    const std::string line = text.substr(start, text.find('\n', at) - start);
    places += std::to_string((line.find('%') / 2) - 2);
    if (line.find("temporary") != std::string::npos) places += "!";
  }
  return places;
}

/// A call whose own statements are at depth 1.
template <class Body>
Node withSum(Body body) {
  return run([&] {
    Node sum = float_(0).toVar("sum");
    body(sum);
    return sum;
  });
}

TEST(Placement, IsInsideTheOneBranchThatUsesAValue) {
  const Node value = kOne.sin();
  EXPECT_EQ(placesOf("Sin", withSum([&](const Node& sum) { If(kYes, [&] { sum += value; }); })),
            "2");
  const auto inBoth = [&](const Node& sum) {
    If(kYes, [&] { sum += value; }).Else([&] { sum -= value; });
  };
  EXPECT_EQ(placesOf("Sin", withSum(inBoth)), "1!");
}

TEST(Placement, NeverSinksIntoALoop) {
  const Node value = kOne.sin();
  const auto inLoop = [&](const Node& sum) {
    If(kYes, [&] { Loop(4, [&] { If(kNo, [&] { sum += value; }); }); });
  };
  EXPECT_EQ(placesOf("Sin", withSum(inLoop)), "2!");
  const auto madeInside = [](const Node& sum) {
    Loop(4, [&] { If(kNo, [&] { sum += sin(kOne); }); });
  };
  EXPECT_EQ(placesOf("Sin", withSum(madeInside)), "3");
}

TEST(Placement, NeverSinksWhatNeedsNeighboursIntoABranch) {
  const auto inBranch = [](const Node& value) {
    return withSum([&](const Node& sum) { If(fragCoord.x() > 1, [&] { sum += value.x(); }); });
  };
  const TextureNode sample = texture("map", fragCoord.xy());
  const Fn slope([](const Node& x) { return x.dFdx(); }, {"slope", float_, {{"x", float_}}});
  EXPECT_EQ(placesOf("Ddx", inBranch(fragCoord.dFdx())), "0!");
  EXPECT_EQ(placesOf("Call", inBranch(slope(kOne))), "0!");
  EXPECT_EQ(placesOf("TextureSample", inBranch(sample)), "0!");
  EXPECT_EQ(placesOf("TextureSample", inBranch(sample.level(0))), "2");
}

TEST(Placement, PutsADerivativeBeforeAnEarlyReturn) {
  const std::string text = wgslOf(withSum([](const Node& sum) {
    If(fragCoord.x() > 1, [] { Return(0); });
    sum += fragCoord.x().dFdx();
  }));
  EXPECT_LT(text.find("dpdx"), text.find("break"));
}

TEST(Placement, PutsAReadFromOutsideBeforeAllStores) {
  const Node data = storage("data", float_);
  const Node old = data[0] * 2;
  const Node kernel = run([&] {
    data[0].assign(1);
    data[1].assign(old);
  });
  const std::string text = dump(computeKernel(kernel), Phase::Analysis);
  EXPECT_LT(text.find("Load"), text.find("Store"));
}

TEST(Setup, ExpandsAConvenienceOnceForEachStage) {
  std::vector<Stage> stages;
  const Node lazy = convenience("lazy", vec4, [&](const tsl::Setup& setup) {
    stages.push_back(setup.stage);
    return kOne;
  });
  const Fn inner([&] { return lazy; }, {"inner", vec4, {}});
  build(RenderProgram{.position = lazy + lazy, .colors = {lazy * inner()}});
  EXPECT_THAT(stages, ElementsAre(Stage::Fragment, Stage::Vertex));
}

TEST(Dumps, ShowEachPhase) {
  const RenderProgram program{.position = vec4(kPoint, 1), .colors = {kPoint.x().oneMinus()}};
  EXPECT_THAT(dump(program, Phase::Graph), HasSubstr("%3: float = oneMinus %2\n"));
  EXPECT_THAT(dump(program, Phase::Setup), HasSubstr("%4: float = Subtract %1 %3\n"));
  EXPECT_THAT(dump(program, Phase::Setup), Not(HasSubstr("oneMinus")));
  EXPECT_THAT(dump(program, Phase::Analysis), HasSubstr("varying v_point: vec3 at 0\n"));
  EXPECT_THAT(dump(program, Phase::Generation), HasSubstr("fragmentMain"));
  EXPECT_THAT(graphviz(program),
              HasSubstr("n0_3 [label=\"oneMinus\\nfloat\"];\n    n0_2 -> n0_3;"));
}

TEST(Build, WritesASmallGraph) {
  const Node wave = kPoint.x().mul(3).sin().mul(0.5).add(0.5);
  const RenderProgram program{.position = vec4(kPoint, 1), .colors = {vec3(wave, wave, kOne)}};
  EXPECT_EQ(build(program).wgsl, R"(struct Uniforms {
  one: f32,
}

struct VertexInput {
  @location(0) point: vec3f,
}

struct VertexOutput {
  @builtin(position) clipPosition: vec4f,
  @location(0) v_point: vec3f,
}

struct FragmentInput {
  @location(0) v_point: vec3f,
}

struct FragmentOutput {
  @location(0) color: vec4f,
}

@group(0) @binding(0) var<uniform> uniforms: Uniforms;

@vertex
fn vertexMain(in: VertexInput) -> VertexOutput {
  var out: VertexOutput;
  out.clipPosition = vec4f(in.point, 1.0);
  out.v_point = in.point;
  return out;
}

@fragment
fn fragmentMain(in: FragmentInput) -> FragmentOutput {
  var out: FragmentOutput;
  let tmp = sin(in.v_point.x * 3.0) * 0.5 + 0.5;
  out.color = vec4f(vec3f(tmp, tmp, uniforms.one), 1.0);
  return out;
}
)");
  EXPECT_EQ(build(program, {.language = Language::Glsl}).fragment, R"(#version 300 es
precision highp float;
precision highp int;

uniform float one;

in vec3 v_point;

layout(location = 0) out vec4 color;

void main() {
  float tmp = sin(v_point.x * 3.0) * 0.5 + 0.5;
  color = vec4(vec3(tmp, tmp, one), 1.0);
}
)");
}

TEST(Build, GivesDefaultsAsValuesAndBytes) {
  const Node tint = uniform("tint", vec3(1, 0.5, 0));
  const Shader shader = build(shaded(kOne * tint * uniformArray("weights", {2, 3})[1]));
  EXPECT_THAT(shader.defaults.values.at("tint"), ElementsAre(1, 0.5, 0));
  const std::vector<std::byte>& bytes = shader.defaults.buffers.at({0, 0});
  std::vector<float> floats(bytes.size() / 4);
  std::memcpy(floats.data(), bytes.data(), bytes.size());
  EXPECT_THAT(floats, ElementsAre(1, 0, 0, 0, 1, 0.5, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0));
  EXPECT_EQ(shader.reflection.resources.at(0).fields.at(1).offset, 16);
}

TEST(Build, HonoursPins) {
  const Node uv = attribute("uv", vec2);
  const RenderProgram program{.position = vec4(kPoint, kOne),
                              .colors = {texture("map", uv) + kZero}};
  const Shader shader =
      build(program, {.bindings = {{"map", {2, 5}}, {"one", {1, 0}}, {"unused", {0, 0}}},
                      .locations = {{"uv", 0}}});
  EXPECT_THAT(shader.wgsl, HasSubstr("@group(2) @binding(5) var map:"));
  EXPECT_THAT(shader.wgsl, HasSubstr("@group(0) @binding(2) var map_sampler:"));
  EXPECT_THAT(shader.wgsl, HasSubstr("@location(1) point"));
  EXPECT_TRUE(shader.defaults.buffers.contains({1, 0}));
  EXPECT_TRUE(shader.defaults.buffers.contains({0, 1}));
  const auto errorWith = [&](const BuildOptions& options) {
    return test::errorFrom([&] { build(program, options); });
  };
  EXPECT_THAT(errorWith({.bindings = {{"map", {1, 1}}, {"one", {1, 1}}}}),
              HasSubstr("'one' and 'map' are both pinned"));
  EXPECT_THAT(errorWith({.locations = {{"uv", 3}, {"point", 3}}}), HasSubstr("location 3"));
}

TEST(Build, NamesTheLineOfWhatGlslLacks) {
  const BuildOptions glsl{.language = Language::Glsl};
  EXPECT_REFUSED(build(shaded(storage("data", float_)[0]), glsl), "storage");
  EXPECT_REFUSED(build(computeKernel(run([] {})), glsl), "compute");
}

RenderProgram everyTexture() {
  const Node uv = kPoint.xy();
  const Texture layers{.name = "layers", .dimension = Dimension::D2Array};
  const Texture shadow{.name = "shadow", .depth = true};
  const Texture ids{.name = "ids", .sampled = uint_};
  const TextureNode map = texture("map", uv);
  return {
      .position = map + vec4(instanceIndex) + texture(shadow, uv).compare(1),
      .colors = {map + map.level(1) + map.bias(1).offset(ivec2(1, -1)) + map.grad(uv, uv) +
                     map.load(ivec2(uv)) + cubeTexture("sky", kPoint) + texture3D("fog", kPoint),
                 texture(layers, uv).depth(2) + texture(shadow, uv).compare(0.5),
                 textureLoad(ids, map.size(1)) + instanceIndex + vertexIndex},
      .depth = varying(kPoint.z(), {.sampling = Sampling::Centroid})};
}

RenderProgram everyFunction() {
  const Node p = kPoint;
  const Node bits = uint_(p.x());
  const Node marked = varyingProperty(vec2, "marked");
  const Node position = run([&] {
    marked.yx().assign(p.xy());
    varyingProperty(float_, "unread").assign(1);
    return vec4(p, override("w", 1));
  });
  const Node floats = add(p.cbrt(), p.pow4(), p.reciprocal(), p.remapClamp(0, 2), p.rand(),
                          p.transformDirection(mat4(kOne)), p.refract(p, 1.5), p.atan(2), p % 2,
                          p.difference(1).lengthSq(), p.faceForward(p, p), p.dFdy(), p.fwidth(),
                          mat3(p, p, p).inverse() * p, select(kYes, mat3(1), -mat3(kOne))[1],
                          select(frontFacing.xor_(kNo) || all(p > 0), p, color(0xff8000)));
  const Node integers = (countOneBits(~bits) << 2) ^ packUnorm2x16(unpackHalf2x16(bits) + marked);
  return {.position = position, .colors = {floats + uintBitsToFloat(integers)}};
}

ComputeProgram everyComputeStatement() {
  const Texture image{
      .name = "image", .storageFormat = "r32uint", .storageAccess = Access::ReadWrite};
  const Type cell = struct_({{"hits", atomicOf(int_)}, {"place", vec3}}, "Cell");
  return computeKernel(run([&] {
                         const Node cells = storage("cells", cell);
                         const Node own = cells[instanceIndex % arrayLength(cells)];
                         own.get("place").zx() += storage("input", vec2, 4, Access::ReadOnly)[1];
                         atomicStore(own.get("hits"), atomicLoad(cells[0].get("hits")));
                         textureStore(image, globalId.xy(), textureLoad(image, localId.xy()));
                         textureBarrier();
                       }),
                       {override("side", uint_(8)), 2});
}

TEST(Build, WritesWhatTintAccepts) {
  std::vector<std::string> modules;
  for (const Program& program :
       {Program(everyTexture()), Program(everyFunction()), Program(everyComputeStatement())}) {
    ir::validate(graph::lower(program).module);
    modules.push_back(build(program).wgsl);
  }
  if (!test::hasTint()) GTEST_SKIP() << "Tint is not installed";
  EXPECT_THAT(test::tintErrors(modules), testing::Each(""));
}

TEST(Build, GivesOneTextOnAllThreads) {
  const RenderProgram program = everyFunction();
  const std::string expected = build(program).wgsl;
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int i = 0; i < 4; ++i)
    threads.emplace_back([&] { EXPECT_EQ(build(program).wgsl, expected); });
}

TEST(Depth, OfAChainTakesNoStack) {
  Node chain = kOne;
  for (int i = 0; i < 50'000; ++i) chain = chain.sin().oneMinus();
  EXPECT_GT(wgslOf(chain).size(), 50'000 * std::string_view("1.0 - sin()").size());
}

TEST(Depth, OfCallsAndConveniencesTakesNoStack) {
  const Fn step([](const Node& x) { return x.toVar() + 1; });
  Node chain = kOne;
  for (int i = 0; i < 20'000; ++i) {
    chain = convenience("link", float_, [link = step(chain)](const tsl::Setup&) { return link; });
  }
  EXPECT_GT(graph::lower(shaded(chain)).module.instructions.size(), 60'000);
}

TEST(Depth, OfLookUpsAddsOneLoadForEach) {
  const Node table = uniformArray("table", arrayOf(int_, 4), 4);
  Node index = int_(kOne);
  for (int i = 0; i < 12; ++i) index = table[index][index];
  EXPECT_LT(graph::lower(shaded(index)).module.instructions.size(), 100);
}

TEST(Depth, OfBlocksIsLimited) {
  const auto chainOfBranches = [] {
    IfChain chain = If(kYes, [] {});
    for (int i = 0; i < 300; ++i) chain.ElseIf(kNo, [] {});
    return kOne;
  };
  EXPECT_THAT(test::errorFrom([&] { wgslOf(run(chainOfBranches)); }),
              HasSubstr("nested more than"));
}

}  // namespace
}  // namespace matiz::tsl
