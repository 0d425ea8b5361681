#include "graph/graph_test.hpp"
#include "graph/lower.hpp"
#include "ir/validate.hpp"
#include "support/frames/shared_device.hpp"
#include "support/frames/sketch.hpp"

namespace matiz::tsl {
namespace {

class GraphOnDevice : public test::DeviceTest {
 protected:
  /// The colour of the top left pixel of four, with the uniforms at their defaults.
  static std::vector<double> valueOf(const Node& color) {
    graph::Lowered lowered = graph::lower(shaded(color));
    ir::validate(lowered.module);
    const auto module = std::make_shared<const ir::Module>(std::move(lowered.module));
    test::Sketch sketch({2, 2}, ir::TextureFormat::RGBA32Float);
    const auto pipeline = sketch.frame.renderPipelines.add(
        {.name = "graph", .vertex = {module, 0}, .fragment = frame::Shader{module, 1}});
    sketch.pass().draws.push_back({.pipeline = pipeline, .count = 3});
    for (const auto& [binding, bytes] : lowered.defaults.buffers) {
      sketch.draw().bindings.push_back({binding, frame::BufferRange{sketch.addBuffer(bytes)}});
    }
    const frame::Texel texel = render(sketch.frame).at(0, 0);
    return {texel.begin(), texel.begin() + color.type().size()};
  }
};

TEST_F(GraphOnDevice, ASharedNodeHasItsValueOnEveryPath) {
  const Node two = kOne + kOne;
  const auto inBranches = [&](const Node& condition) {
    return run([&] {
      Node result = float_(0).toVar();
      If(condition, [&] { result.assign(two); }).Else([&] { result.assign(two); });
      return result;
    });
  };
  const Node afterBranch = run([] {
    const Node unused = float_(0).toVar();
    Node shared;
    If(kNo, [&] { unused.assign(shared = kOne + kOne); });
    return shared;
  });
  const Node afterLoop = run([] {
    const Node unused = float_(0).toVar();
    Node shared;
    Loop(int_(kZero), [&] { unused += (shared = kOne + kOne); });
    return shared;
  });
  EXPECT_THAT(valueOf(vec4(inBranches(kYes), inBranches(kNo), afterBranch, afterLoop)),
              ElementsAre(2, 2, 2, 2));
}

TEST_F(GraphOnDevice, AFunctionWithALoopWorksInBothArmsOfASelect) {
  const Fn inlined([](const Node& rounds) {
    Node sum = float_(0).toVar();
    Loop(int_(rounds), [&] { sum += 1; });
    return sum;
  });
  const Fn real = inlined.setLayout({"count", float_, {{"rounds", float_}}});
  const Node once = inlined(kOne);
  EXPECT_THAT(valueOf(vec4(select(kYes, inlined(kOne), inlined(kOne)), select(kNo, once, once),
                           select(kYes, real(kOne), real(kOne)), select(kNo, real(kOne), once))),
              ElementsAre(1, 1, 1, 1));
}

TEST_F(GraphOnDevice, AReadKeepsTheOldValue) {
  const Node values = run([] {
    const Node variable = vec2(kOne, 2).toVar();
    const Node doubled = variable.x() * 2;
    const Node kept = variable.y().toConst();
    variable.yx().assign(variable + 10);
    return vec4(doubled, kept, variable);
  });
  EXPECT_THAT(valueOf(values), ElementsAre(2, 2, 12, 11));
}

TEST_F(GraphOnDevice, BranchesChooseTheirArm) {
  const Fn choose([](const Node& number) {
    const Node n = int_(number).toVar();
    Node result = float_(0).toVar();
    If(n < 1, [&] {
      result += 10;
    }).ElseIf(n + int_(dFdx(float_(n))) < 2, [&] {
        result += 20;
      }).Else([&] { result += 30; });
    Switch(n).Case(0, [&] { result += 1; }).Case({1, 2}, [&] { result += 2; }).Default([&] {
      result += 3;
    });
    return result;
  });
  EXPECT_THAT(valueOf(vec4(choose(kZero), choose(kOne), choose(kOne * 2), choose(kOne * 3))),
              ElementsAre(11, 22, 32, 33));
}

TEST_F(GraphOnDevice, LoopsCountAndJump) {
  const Node sums = run([] {
    Node sum = vec4(0, 0, 0, kOne).toVar();
    Loop(10, [&](const Node& i) {
      If(i % 2 == 0, [] { Continue(); });
      If(i > 6, [] { Break(); });
      sum.x() += i;
    });
    Loop({.start = 4, .end = 2, .condition = ">="}, [&](const Node& i) { sum.y() += i; });
    Loop({.end = kOne, .type = float_, .update = 0.25}, [&](const Node& i) { sum[2] += i; });
    Loop([&] { return sum.w() < 20; }, [&] { sum.w() *= 2; });
    return sum;
  });
  EXPECT_THAT(valueOf(sums), ElementsAre(9, 9, 1.5, 32));
}

TEST_F(GraphOnDevice, AReturnLeavesOnlyItsOwnFunction) {
  const Fn root([](const Node& square) {
    Loop(3, [&](const Node& i) {
      Loop(3, [&](const Node& j) { If(pow2(i * 3 + j) >= square, [&] { Return(i * 3 + j); }); });
    });
    return -1;
  });
  const Fn real = root.setLayout({"root", int_, {{"square", float_}}});
  const Node roots = run([&] { return vec3(root(kOne * 16), root(kOne * 99), real(kOne * 25)); });
  EXPECT_THAT(valueOf(roots), ElementsAre(4, -1, 5));
}

TEST_F(GraphOnDevice, MethodsHaveTheArgumentOrderOfTsl) {
  const Node quarter = kOne / 4;
  EXPECT_THAT(valueOf(vec4(quarter.mix(4, 8), quarter.step(0.5), quarter.smoothstep(0, 0.5),
                           (kOne * -1.5).mod(2))),
              ElementsAre(5, 0, 0.5, 0.5));
  EXPECT_THAT(valueOf(vec4(rem(kOne * -1.5, 2), quarter.remap(0, 1, 4, 0), fragCoord.y().dFdy(),
                           quarter.oneMinus().reciprocal() * 3)),
              ElementsAre(-1.5, 3, -1, testing::DoubleNear(4, 1e-5)));
}

TEST_F(GraphOnDevice, UniformsArriveWithTheirDefaults) {
  const Type lamp = struct_({{"on", bool_}, {"turn", mat2}, {"color", vec3}}, "Lamp");
  const Node lamps = uniformArray("lamps", {lamp(), lamp(true, mat2(1, 2, 3, 4), vec3(5, 6, 7))});
  const Node last = lamps[int_(kOne)];
  EXPECT_THAT(valueOf(vec4(last.get("on"), last.get("turn")[1], last.get("color").z())),
              ElementsAre(1, 3, 4, 7));
}

TEST_F(GraphOnDevice, ATableIndexesItself) {
  const Node next = uniformArray("next", {int_(2), 0, 3, 1});
  const Node walked = run([&] {
    Node at = int_(kZero).toVar();
    Loop(3, [&] { at.assign(next[next[next[at]]]); });
    return at;
  });
  EXPECT_THAT(valueOf(vec2(next[next[int_(kZero)]], walked)), ElementsAre(3, 2));
}

TEST_F(GraphOnDevice, VaryingsAreInterpolated) {
  // The covering triangle's second vertex is four pixels to the right of its first.
  const Node x = varying(float_(vertexIndex & 1) * 4);
  EXPECT_THAT(valueOf(vec2(x, instanceIndex + 7)), ElementsAre(0.5, 7));
}

TEST_F(GraphOnDevice, ComputeCountsWithAtomics) {
  if (test::sharedDevice(device::Backend::WebGpu) == nullptr) GTEST_SKIP() << "it needs WebGPU";
  const Node totals = storage("totals", atomicOf(uint_));
  const Node shared = workgroupArray(atomicOf(uint_), 1);
  const Node sumByGroup = run([&] {
    atomicStore(shared[0], 0);
    workgroupBarrier();
    atomicAdd(shared[0], instanceIndex);
    workgroupBarrier();
    If(invocationLocalIndex != 0, [] { Return(); });
    atomicAdd(totals[0], atomicLoad(shared[0]));
  });
  const Node countFirst = run([&] {
    const Node ticket = atomicAdd(totals[1], 1);
    atomicMax(totals[2], ticket);
  });
  test::Sketch sketch({1, 1});
  const frame::BufferId buffer = sketch.addBuffer(std::vector<uint32_t>(3));
  for (const ComputeProgram& program : {sumByGroup.compute(32, {8}), countFirst.compute(27, {8})}) {
    const auto module = std::make_shared<const ir::Module>(graph::lower(program).module);
    ir::validate(*module);
    frame::Dispatch dispatch{.pipeline = sketch.frame.computePipelines.add({"graph", {module}})};
    dispatch.bindings = {{{0, 0}, frame::BufferRange{buffer}}};
    dispatch.workgroups = {2, 2, 1};
    sketch.frame.steps.emplace_back(frame::ComputePass{.dispatches = {dispatch}});
  }
  const auto loaded = device().load(sketch.frame);
  loaded->run();
  EXPECT_THAT(test::valuesOf<uint32_t>(loaded->read(buffer)), ElementsAre(31 * 32 / 2, 27, 26));
}

}  // namespace
}  // namespace matiz::tsl
