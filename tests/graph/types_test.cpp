#include "graph/graph_test.hpp"

namespace matiz::tsl {
namespace {

TEST(Types, FollowTheInputs) {
  const std::pair<Node, std::string_view> cases[] = {
      {kPoint.x().mul(3).sin().mul(0.5).add(0.5), "float"},
      {kOne + kPoint, "vec3"},
      {int_(1) + 3, "int"},
      {int_(1) + uint_(1), "uint"},
      {ivec2(1) * kOne, "vec2"},
      {add(1, 2), "float"},
      {bitAnd(1, 2), "int"},
      {uvec2(1) << 3, "uvec2"},
      {pow(int_(2), 0.5), "float"},
      {length(kPoint), "float"},
      {cross(kPoint, kPoint), "vec3"},
      {kPoint < 1, "bvec3"},
      {select(kPoint < 1, 1, 2), "vec3"},
      {kPoint.step(0.5), "vec3"},
      {mat3(1) * kPoint, "vec3"},
      {mat3(mat4(2)) / 2, "mat3"},
      {kPoint.zzxy(), "vec4"},
      {vec2(kPoint), "vec2"},
      {array({1, kPoint}), "array<vec3, 2>"},
      {packHalf2x16(kPoint.xy()), "uint"},
      {remap(kOne, kPoint, 2), "vec3"},
      {texture({.name = "shadow", .depth = true}, kPoint.xy()).compare(0.5), "float"},
      {texture3D("fog", kPoint).size(), "uvec3"},
  };
  for (const auto& [node, name] : cases) EXPECT_EQ(node.type().name(), name);
}

TEST(Types, EqualStructsAreOne) {
  const Type light = struct_({{"color", vec3}, {"range", float_}}, "Light");
  EXPECT_TRUE(light == struct_({{"color", vec3}, {"range", float_}}, "Light"));
  EXPECT_FALSE(light == struct_({{"color", vec4}}, "Light"));
  EXPECT_EQ(light(kPoint, 2).get("color").type().name(), "vec3");
  EXPECT_REFUSED(light().get("colour"), "did you mean 'color'");
}

TEST(Errors, NameTheLineOfAWrongType) {
  EXPECT_REFUSED(vec2(1) + kPoint, "add() cannot take vec2 and vec3");
  EXPECT_REFUSED(kPoint.mul(vec4(1)), "mul() cannot take vec3 and vec4");
  EXPECT_REFUSED(mat4(1) * kPoint, "mat4 and vec3");
  EXPECT_REFUSED(kYes.sin(), "sin() cannot take bool");
  EXPECT_REFUSED(kYes + kOne, "bool and float");
  EXPECT_REFUSED(kOne && kOne, "and_() cannot take");
  EXPECT_REFUSED(cross(vec2(1), vec2(1)), "vec2 and vec2");
  EXPECT_REFUSED(vec4(kPoint), "vec4() cannot take vec3");
  EXPECT_REFUSED(kPoint.w(), "vec3 has no swizzle 'w'");
  EXPECT_REFUSED(kPoint[3], "vec3 has no element 3");
  EXPECT_REFUSED(select(kOne, 1, 2), "needs bool, not float");
  EXPECT_REFUSED(Node().oneMinus(), "empty");
  EXPECT_REFUSED(texture("map", kPoint), "needs vec2, not vec3");
  EXPECT_REFUSED(texture("map", kPoint.xy()).compare(1), "no depth texture");
  EXPECT_REFUSED(uniform("a b", 1), "cannot be a name");
  EXPECT_REFUSED(uniform("u", kOne + 1), "numbers alone");
}

TEST(Errors, NameANumberThatDoesNotFit) {
  EXPECT_REFUSED(int_(1) * 0.5, "0.5 does not fit the type int");
  EXPECT_REFUSED(uint_(1) + -1, "-1 does not fit the type uint");
  EXPECT_REFUSED(int_(1) + 3000000000, "does not fit");
  EXPECT_REFUSED(kOne * 1e39, "does not fit the type float");
}

TEST(Errors, NameATypeThatIsTooLarge) {
  EXPECT_REFUSED(array(float_, UINT32_MAX), "more than 134217728 scalars");
  EXPECT_REFUSED(storage("data", arrayOf(vec4, 1 << 16), 1 << 16), "more than 134217728 scalars");
  EXPECT_REFUSED(uniformArray("lights", vec4, 1 << 20), "only a storage buffer");
  EXPECT_REFUSED(workgroupArray(atomicOf(uint_), 1 << 21), "only a storage buffer");
  EXPECT_REFUSED(storage("data", float_, 1 << 21).toVar(), "only a storage buffer");
  Type deep = float_;
  for (int i = 0; i < 256; ++i) deep = arrayOf(deep, 1);
  EXPECT_REFUSED(arrayOf(deep, 1), "nested more than 256");
  Type wide = float_;
  for (int i = 0; i < 15; ++i) wide = struct_({{"a", wide}, {"b", wide}});
  EXPECT_REFUSED(struct_({{"a", wide}, {"b", wide}}), "more than 65536 members");
}

TEST(Errors, NameAMisplacedStatement) {
  EXPECT_REFUSED(If(kYes, [] {}), "inside an Fn");
  EXPECT_REFUSED(run([] { kOne.assign(2); }), "read-only");
  EXPECT_REFUSED(run([] { (kOne + 1).assign(2); }), "only a variable");
  EXPECT_REFUSED(run([] { kPoint.toVar().xx().assign(1); }), "twice");
  EXPECT_REFUSED(run([] { int_(0).toVar().assign(kOne); }), "needs int, not float");
  EXPECT_REFUSED(run([] { Loop(2, [] { run([] { Break(); }); }); }), "of the same Fn");
  EXPECT_REFUSED(run([] { Loop(kYes, [] {}); }), "read only once");
  EXPECT_REFUSED(run([] { Switch(1).Case(1, [] {}).Case(1, [] {}); }), "already has");
  EXPECT_REFUSED(run([] { If(kYes, [] { Return(1); }); }), "on every path");
  EXPECT_REFUSED(Fn([](const Node& x) { return x; })(1, 2), "takes 1 argument, not 2");
}

TEST(Errors, NameABrokenChain) {
  run([] {
    IfChain branches = If(kYes, [] {});
    SwitchChain cases = Switch(1);
    kOne.toVar();
    EXPECT_REFUSED(branches.ElseIf(kNo, [] {}), "must directly follow");
    EXPECT_REFUSED(cases.Default([] {}), "must directly follow");
  });
}

TEST(Errors, NameAUseOutsideItsBlock) {
  Node leaked;
  run([&] {
    const Node variable = kOne.toVar();
    If(kYes, [&] { leaked = variable + 1; });
    EXPECT_REFUSED(leaked * 2, "outside the block");
    EXPECT_REFUSED(Fn([&] { return variable; }, {"capture", float_, {}}), "outside the block");
    EXPECT_REFUSED(varying(variable), "vertex stage");
  });
  EXPECT_REFUSED(leaked.sin(), "outside the block");
  EXPECT_THAT(test::errorFrom([&] { wgslOf(leaked); }), HasSubstr("outside the block"));
}

TEST(Errors, NameArgumentsWhoseOrderMatters) {
  run([] {
    const Node seed = kOne.toVar();
    const Fn next([&] {
      seed += 1;
      return seed;
    });
    EXPECT_REFUSED(vec2(next(), next()), "either first");
    EXPECT_REFUSED(next() * 2 + seed * 2, "either first");
    const Node first = next();
    EXPECT_NO_THROW(vec2(first, next()));
    EXPECT_NO_THROW(first * 2 + seed * 2);
    EXPECT_NO_THROW(seed += next() * 2 + 1);
  });
}

TEST(Errors, NameWhatAStageCannotDo) {
  EXPECT_REFUSED(wgslOf(varying(kPoint.dFdx())), "fragment stage, but the vertex");
  EXPECT_REFUSED(wgslOf(globalId.x()), "globalId is for the compute stage");
  EXPECT_REFUSED(wgslOf(uniform("u", 1) + uniform("u", vec2)), "declared twice");
  EXPECT_REFUSED(build(computeKernel(run([] { Discard(); }))), "Discard() is for");
  EXPECT_REFUSED(build(run([] { storageBarrier(); }).compute(5)), "whole workgroups");
}

TEST(Errors, NameAConvenienceThatNeverEnds) {
  static Node (*const endless)() = [] {
    return convenience("endless", float_, [](const tsl::Setup&) { return endless(); });
  };
  EXPECT_THAT(test::errorFrom([] { wgslOf(endless()); }), HasSubstr("expands without end"));
  Node self;
  self = convenience("self", float_, [&](const tsl::Setup&) { return self + 1; });
  EXPECT_THAT(test::errorFrom([&] { wgslOf(self); }), HasSubstr("expands to itself"));
}

}  // namespace
}  // namespace matiz::tsl
