#include "transform/convert_coordinates.hpp"

#include "ir/validate.hpp"
#include "support/errors.hpp"
#include "support/module_test.hpp"

namespace matiz::transform {
namespace {

using namespace ir;
using testing::HasSubstr;
using testing::Not;

class ConvertCoordinates : public ModuleTest {
 protected:
  ConvertCoordinates() { module.coordinates = Coordinates::Gl; }

  std::string converted(Coordinates target = Coordinates::WebGpu) {
    convertCoordinates(module, target);
    validate(module);
    EXPECT_EQ(module.coordinates, target);
    return dump(module);
  }

  GlobalId fragCoord() {
    entry().inputs = {module.addGlobal(
        "input", {.type = kVec4, .space = AddressSpace::Input, .io = {BuiltinValue::FragCoord}})};
    return entry().inputs[0];
  }

  void makeVertexStage() {
    entry().stage = Stage::Vertex;
    entry().outputs = {module.addGlobal(
        "position",
        {.type = kVec4, .space = AddressSpace::Output, .io = {BuiltinValue::Position}})};
  }

  ValueId handle(const std::string& name, TypeId type) {
    return module[module.addGlobal(name, {.type = type, .space = AddressSpace::Handle})].value;
  }

  TextureCall sampling(Dimension dimension, ValueId coordinate) {
    return {handle("t", module.types.texture({dimension})), handle("s", module.types.sampler()),
            coordinate};
  }
};

TEST_F(ConvertCoordinates, DoesNothingWhereTheyAgree) {
  b.op(Op::Ddy, {b.load(fragCoord())});
  const std::string before = dump(module);
  EXPECT_EQ(converted(Coordinates::Gl), before);
}

TEST_F(ConvertCoordinates, HalvesDepthAtEveryExit) {
  makeVertexStage();
  b.inside(b.branch(b.boolean(true)), kThen).jump(Op::Return);
  const std::string text = converted();
  EXPECT_THAT(text, HasSubstr("    Store .z %0.position, %6\n    Return\n"));
  EXPECT_THAT(text, HasSubstr(R"(
  %7: vec4<f32> = Load %0.position
  %8: f32 = Swizzle .z %7
  %9: vec4<f32> = Load %0.position
  %10: f32 = Swizzle .w %9
  %11: f32 = Add %8, %10
  %12: f32 = Multiply %11, 0.5
  Store .z %0.position, %12
)"));
}

TEST_F(ConvertCoordinates, DoublesDepthForGl) {
  module.coordinates = Coordinates::WebGpu;
  makeVertexStage();
  b.jump(Op::Return);
  EXPECT_THAT(converted(Coordinates::Gl), HasSubstr(R"(
  %2: f32 = Swizzle .z %1
  %3: f32 = Multiply 2.0, %2
  %4: vec4<f32> = Load %0.position
  %5: f32 = Swizzle .w %4
  %6: f32 = Subtract %3, %5
  Store .z %0.position, %6
  Return
vertex)"));
}

TEST_F(ConvertCoordinates, NeedsNoHeightWhereYIsNotRead) {
  const GlobalId input = fragCoord();
  b.swizzle(b.load(input), {0, 2});
  b.load(b.index(module[input].value, b.number(kInt, 3)));
  const std::string before = dump(module);
  EXPECT_EQ(converted(), before);
}

TEST_F(ConvertCoordinates, FlipsThePositionOnce) {
  const GlobalId input = fragCoord();
  b.let("whole", b.load(input));
  b.let("y", b.load(b.index(module[input].value, b.number(kInt, 1))));
  EXPECT_THAT(converted(), HasSubstr(R"(
  %4: f32 = Load %1.targetHeight
  %5: vec4<f32> = Load %0.input
  %6: f32 = Swizzle .y %5
  %7: f32 = Subtract %4, %6
  %8: vec4<f32> = Load %0.input
  %9: vec2<f32> = Swizzle .zw %8
  %10: vec4<f32> = Construct %3, %7, %9
  %11.fragCoord: vec4<f32> = Let %10
  %12.whole: vec4<f32> = Let %11.fragCoord
  %13: f32 = Index %11.fragCoord, 1
  %14.y: f32 = Let %13
)"));
}

TEST_F(ConvertCoordinates, SharesThePositionWithCallees) {
  const FunctionId callee = module.addFunction("callee");
  bodyOf(callee).component(bodyOf(callee).load(fragCoord()), 1);
  b.call(callee);
  const std::string text = converted();
  EXPECT_THAT(text, HasSubstr("  Store %1.fragCoord, %11\n  Call callee\n"));
  EXPECT_THAT(text, HasSubstr("fn callee():\n  %12: vec4<f32> = Load %1.fragCoord\n"));
}

TEST_F(ConvertCoordinates, AddsOneHeightAtAFreeBinding) {
  module.addGlobal("taken", {.type = kFloat, .space = AddressSpace::Uniform, .binding = {0, 4}});
  b.let("whole", b.load(fragCoord()));
  converted();
  converted(Coordinates::Gl);
  std::vector<BindingPoint> heights;
  for (const Global& global : module.globals) {
    if (global.isTargetHeight) heights.push_back(global.binding);
  }
  EXPECT_THAT(heights, testing::ElementsAre(BindingPoint{0, 5}));
}

TEST_F(ConvertCoordinates, NegatesOnlyYDerivatives) {
  for (const Op op : {Op::Ddx, Op::Fwidth, Op::DdyFine}) b.let("d", b.op(op, {b.zero(kFloat)}));
  EXPECT_THAT(converted(), HasSubstr(R"(
  %0: f32 = Ddx 0.0
  %1.d: f32 = Let %0
  %2: f32 = Fwidth 0.0
  %3.d: f32 = Let %2
  %4: f32 = DdyFine 0.0
  %5: f32 = Negate %4
  %6.d: f32 = Let %5
)"));
}

TEST_F(ConvertCoordinates, MirrorsCoordinatesGradientsAndOffsets) {
  TextureCall call = sampling(Dimension::D2, b.zero(kVec2));
  call.ddx = b.number(kVec2, 2);
  call.ddy = b.number(kVec2, 3);
  call.offset = constant(kIvec2, {-8, 7});
  b.texture(Op::TextureSample, call);
  EXPECT_THAT(converted(), HasSubstr(R"(
  %2: vec2<f32> = Call flipV vec2<f32>(0.0, 0.0)
  %3: vec2<f32> = Multiply vec2<f32>(2.0, 2.0), vec2<f32>(1.0, -1.0)
  %4: vec2<f32> = Multiply vec2<f32>(3.0, 3.0), vec2<f32>(1.0, -1.0)
  %5: vec4<f32> = TextureSample #387 %0.t, %1.s, %2, %3, %4, vec2<i32>(-8, -7)
fn flipV(%6.uv: vec2<f32>) -> vec2<f32>:
  %7: f32 = Swizzle .x %6.uv
  %8: f32 = Swizzle .y %6.uv
  %9: f32 = Subtract 1.0, %8
  %10: vec2<f32> = Construct %7, %9
  Return %10
)"));
}

TEST_F(ConvertCoordinates, NamesTheOffsetThatHasNoMirrorImage) {
  TextureCall call = sampling(Dimension::D2, b.zero(kVec2));
  call.offset = constant(kIvec2, {0, -8});
  b.texture(Op::TextureSample, call);
  EXPECT_THAT(test::errorFrom([&] { converted(); }), HasSubstr("offset of -8 in y"));
}

TEST_F(ConvertCoordinates, ReversesAGather) {
  TextureCall call = sampling(Dimension::D2Array, b.zero(kVec2));
  call.layer = call.component = b.zero(kInt);
  b.let("four", b.texture(Op::TextureGather, call));
  EXPECT_THAT(converted(), HasSubstr("Swizzle .wzyx %3\n  %5.four: vec4<f32> = Let %4\n"));
}

TEST_F(ConvertCoordinates, CountsRowsFromTheEndOfTheLevel) {
  const ValueId texture = handle("t", module.types.texture({}));
  b.texture(Op::TextureLoad,
            {.texture = texture, .coordinate = b.zero(kIvec2), .level = b.number(kInt, 2)});
  EXPECT_THAT(converted(), HasSubstr(R"(
  %1: vec2<u32> = TextureSize #21 %0.t, 2
  %2: vec2<i32> = Call flipRow vec2<i32>(0, 0), %1
  %3: vec4<f32> = TextureLoad #25 %0.t, %2, 2
fn flipRow(%4.texel: vec2<i32>, %5.size: vec2<u32>) -> vec2<i32>:
  %6: u32 = Swizzle .y %5.size
  %7: i32 = Convert %6
  %8: i32 = Subtract %7, 1
  %9: i32 = Swizzle .x %4.texel
  %10: i32 = Swizzle .y %4.texel
  %11: i32 = Subtract %8, %10
)"));
}

TEST_F(ConvertCoordinates, FlipsStores) {
  const TextureType type{.storageFormat = TextureFormat::RGBA8Unorm, .access = Access::Write};
  b.texture(Op::TextureStore, {.texture = handle("t", module.types.texture(type)),
                               .coordinate = b.zero(vectorType(ScalarKind::Uint, 2)),
                               .texel = b.zero(kVec4)});
  EXPECT_THAT(converted(),
              HasSubstr("flipRow vec2<u32>(0u, 0u), %1\n  TextureStore #1005 %0.t, %2"));
}

TEST_F(ConvertCoordinates, LeavesOtherDimensionsAlone) {
  b.texture(Op::TextureSample, sampling(Dimension::D1, b.zero(kFloat)));
  b.texture(Op::TextureSample, sampling(Dimension::D3, b.zero(kVec3)));
  b.texture(Op::TextureSample, sampling(Dimension::Cube, b.zero(kVec3)));
  EXPECT_THAT(converted(), Not(HasSubstr("flip")));
}

}  // namespace
}  // namespace matiz::transform
