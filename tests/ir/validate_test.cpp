#include "ir/validate.hpp"

#include "support/errors.hpp"
#include "support/module_test.hpp"

namespace matiz::ir {
namespace {

using testing::HasSubstr;

constexpr uint32_t kNowhere = 1'000'000;

class Validate : public ModuleTest {
 protected:
  std::string complaint() {
    return test::errorFrom([&] { validate(module); });
  }

  /// Expects that `spoil` makes a valid module invalid, and then undoes it.
  void refuses(const std::string& reason, const std::function<void()>& spoil) {
    ASSERT_EQ(complaint(), "");
    const Module before = module;
    spoil();
    EXPECT_THAT(complaint(), HasSubstr(reason));
    module = before;
  }

  ValueId raw(Op op, TypeId type, const std::vector<ValueId>& operands, uint32_t immediate = 0) {
    return b.append({.op = op, .type = type, .immediate = immediate, .operands = operands});
  }

  ValueId global(AddressSpace space, TypeId type) {
    return module[module.addGlobal("g", {.type = type, .space = space})].value;
  }
  ValueId texture(const TextureType& type) {
    return global(AddressSpace::Handle, module.types.texture(type));
  }
  GlobalId input(TypeId type, StageIo io = {}) {
    return module.addGlobal("in", {.type = type, .space = AddressSpace::Input, .io = io});
  }

  ValueId one = b.number(kFloat, 1);
  ValueId zero = b.zero(kInt);
  ValueId yes = b.boolean(true);
  ValueId uv = b.zero(kVec2);
};

TEST_F(Validate, PointsIntoTheDump) {
  b.let("fine", one);
  raw(Op::Add, kFloat, {one, zero});
  EXPECT_THAT(complaint(), HasSubstr("fn main():\n"
                                     "  %0.fine: f32 = Let 1.0\n"
                                     "  %1: f32 = Add 1.0, 0  <-- here\n"));
}

TEST_F(Validate, Ids) {
  refuses("an operand does not exist", [&] { raw(Op::Negate, kFloat, {ValueId{}}); });
  refuses("an instruction does not exist", [&] { b.keep({kNowhere}); });
  refuses("a type does not exist", [&] { raw(Op::Negate, {kNowhere}, {one}); });
  refuses("a part of a type does not exist", [&] { module.types.array({kNowhere}, 2); });
  refuses("a block does not exist", [&] { module[b.loop()].blocks[kBody] = {}; });
  refuses("the callee does not exist", [&] { raw(Op::Call, kVoid, {}, kNowhere); });
  refuses("the global does not exist", [&] { raw(Op::Global, kFloat, {}, kNowhere); });
  refuses("an entry point has no function", [&] { entry().function = {}; });
  refuses("an input or output does not exist", [&] { entry().inputs = {{kNowhere}}; });
  refuses("an instruction is in two places", [&] { b.keep(b.let("x", one)); });
  refuses("a block is in two places", [&] { module[b.loop()].blocks[kBody] = b.block(); });
  refuses("sit in no block", [&] { b.keep(one); });
  refuses("belongs in the root block", [&] { raw(Op::Override, kFloat, {}); });
  refuses("this is no Parameter", [&] { module[main].parameters = {one}; });
}

TEST_F(Validate, Scope) {
  const std::string reason = "an operand is not in scope";
  refuses(reason, [&] {
    const ValueId branch = b.branch(yes);
    b.inside(branch, kElse).let("y", b.inside(branch, kThen).let("x", one));
  });
  refuses(reason, [&] { b.let("y", b.inside(b.loop(), kSetup).let("x", one)); });
  refuses(reason, [&] {
    const ValueId loop = b.loop();
    b.inside(loop, kStep).let("y", b.inside(loop, kBody).let("x", one));
  });
  refuses(reason, [&] {
    const ValueId self = b.let("x", one);
    module[self].operands = {self};
  });
  refuses(reason, [&] {
    const FunctionId callee = module.addFunction("callee");
    bodyOf(callee).let("y", b.let("x", one));
    b.call(callee);
  });

  const ValueId loop = b.loop();
  const ValueId counter = b.inside(loop, kSetup).variable("i", kInt);
  for (const LoopBlock part : {kTest, kBody, kStep}) b.inside(loop, part).load(counter);
  EXPECT_EQ(complaint(), "");
}

TEST_F(Validate, ControlFlow) {
  const std::string jump = "this jump is not allowed here";
  refuses(jump, [&] { b.jump(Op::Break); });
  refuses(jump, [&] { b.addCase(b.switchOn(zero), {}, true).jump(Op::Continue); });
  refuses(jump, [&] { b.inside(b.branch(yes), kThen).jump(Op::Yield, one); });
  refuses(jump, [&] { b.inside(b.branch(yes, kFloat), kThen).jump(Op::Return); });
  refuses(jump, [&] { b.inside(b.loop(), kStep).jump(Op::Break); });
  refuses("not the last of its block", [&] {
    b.jump(Op::Return);
    b.let("x", one);
  });
  refuses("ends both blocks with Yield", [&] { b.branch(yes, kFloat); });
  refuses("setup has no control flow", [&] { b.inside(b.loop(), kSetup).branch(yes); });
  refuses("exactly one default", [&] { b.addCase(b.switchOn(zero), {zero}, false); });
  refuses("an If has two blocks", [&] { raw(Op::If, kVoid, {yes}); });
  refuses("a Loop has four blocks", [&] { raw(Op::Loop, kVoid, {}); });
  refuses("only If, Switch and Loop", [&] { module[b.loop()].op = Op::Discard; });
  refuses("a function calls itself", [&] {
    const FunctionId other = module.addFunction("other");
    bodyOf(other).call(main);
    b.call(other);
  });
}

TEST_F(Validate, AResultOnEveryPath) {
  const FunctionId function = module.addFunction("f", kFloat);
  b.call(function);
  const Builder body = bodyOf(function);
  const ValueId loop = body.loop();
  const Builder round = body.inside(loop, kBody);
  const ValueId branch = round.branch(yes);
  round.inside(branch, kThen).jump(Op::Return, one);
  round.addCase(round.switchOn(zero), {}, true).jump(Op::Break);

  const std::string reason = "'f' can reach its end without a result";
  refuses(reason, [&] { round.inside(branch, kElse).jump(Op::Break); });
  refuses(reason, [&] { body.inside(loop, kTest).jump(Op::Yield, yes); });
}

TEST_F(Validate, TypesOfValues) {
  refuses("does not take these operands", [&] { raw(Op::Sin, kInt, {zero}); });
  refuses("wrong result type", [&] { raw(Op::Less, kFloat, {one, one}); });
  refuses("wrong number of operands", [&] { raw(Op::Convert, kFloat, {}); });
  refuses("an operand has no value", [&] { b.let("x", b.branch(yes)); });
  refuses("an abstract type", [&] { b.convert(ScalarKind::Int, b.zero(kAbstractInt)); });
  refuses("a Let has the type", [&] { raw(Op::Let, kInt, {one}); });
  refuses("do not make up the type", [&] { b.construct(kVec4, {uv, one}); });
  refuses("do not make up the type", [&] { b.construct(kVec2, {one, zero}); });
  refuses("do not make up the type", [&] { b.construct(matrixType(3, 2), {uv, uv}); });
  refuses("the swizzle does not fit", [&] { b.swizzle(uv, {2}); });
  refuses("keeps the shape", [&] { raw(Op::Convert, kInt, {uv}); });
  refuses("keeps the number of bits", [&] { b.bitcast(kUint, uv); });
  refuses("no such member", [&] { raw(Op::Member, kFloat, {uv}); });
  refuses("cannot be indexed", [&] { raw(Op::Index, kFloat, {one, zero}); });
  refuses("an index is an int", [&] { b.index(uv, one); });
}

TEST_F(Validate, TypesOfControlFlow) {
  refuses("a condition is one bool", [&] { b.branch(one); });
  refuses("yields the wrong type", [&] { b.inside(b.loop(), kTest).jump(Op::Yield, one); });
  refuses("not what the function returns", [&] { b.jump(Op::Return, one); });
  refuses("do not match the parameters", [&] { b.call(module.addFunction("f"), {one}); });
  refuses("a selector is an int", [&] { b.addCase(b.switchOn(one), {}, true); });
  refuses("of the selector's type", [&] { b.addCase(b.switchOn(zero), {one}, true); });
  refuses("a label comes twice", [&] { b.addCase(b.switchOn(zero), {zero, zero}, true); });
  refuses("a case has no label", [&] {
    const ValueId choice = b.switchOn(zero);
    for (const bool isDefault : {false, true}) b.addCase(choice, {}, isDefault);
  });
}

TEST_F(Validate, Memory) {
  const ValueId pair = b.variable("pair", kVec2);
  refuses("wrong type of initial value", [&] { b.variable("x", kInt, one); });
  refuses("a Variable is a pointer", [&] { raw(Op::Variable, kFloat, {}); });
  refuses("no readable pointer", [&] { raw(Op::Load, kFloat, {one}); });
  refuses("no writable pointer", [&] { b.store(global(AddressSpace::Uniform, kFloat), one); });
  refuses("no writable pointer", [&] {
    b.op(Op::AtomicAdd,
         {global(AddressSpace::Uniform, module.types.atomic(ScalarKind::Int)), zero});
  });
  refuses("does not fit where it is stored", [&] { b.store(pair, one); });
  refuses("does not fit where it is stored", [&] { b.store(pair, uv, {1, 1}); });
  refuses("wrong result type", [&] { raw(Op::Index, kFloat, {pair, zero}); });
  refuses("wrong address space", [&] { b.let("x", global(AddressSpace::Handle, kFloat)); });
}

TEST_F(Validate, OnlyWhatIsReached) {
  const Builder root(module, module.root);
  const ValueId abstract = root.let("abstract", root.zero(kAbstractFloat));
  const ValueId concrete = root.let("concrete", root.convert(ScalarKind::Float, abstract));
  const ValueId loaded = root.load(global(AddressSpace::Private, kFloat));
  const ValueId setting = root.append({.op = Op::Override, .type = kVec2});
  bodyOf(module.addFunction("unused")).jump(Op::Break);
  refuses("an abstract type", [&] { b.let("x", concrete); });
  refuses("the root block only computes", [&] { b.let("x", loaded); });
  refuses("an Override is a scalar", [&] { b.let("x", setting); });
}

TEST_F(Validate, Textures) {
  const ValueId plain = texture({});
  const ValueId sampler = global(AddressSpace::Handle, module.types.sampler());
  const ValueId texel = b.zero(kIvec2);
  const auto refusesCall = [&](const std::string& reason, Op op, const TextureCall& call) {
    refuses(reason, [&] { b.texture(op, call); });
  };
  b.texture(Op::TextureSample, {plain, sampler, uv});

  refusesCall("there is no texture", Op::TextureSize, {sampler});
  refusesCall("is missing", Op::TextureSample, {.texture = plain, .coordinate = uv});
  refusesCall("is missing", Op::TextureSample, {texture({Dimension::D2Array}), sampler, uv});
  refusesCall("has the wrong type", Op::TextureSample, {plain, sampler, texel});
  refusesCall("has no use here", Op::TextureSample,
              {.texture = plain, .sampler = sampler, .coordinate = uv, .level = one, .bias = one});
  refusesCall("must be constant", Op::TextureSample,
              {.texture = plain, .sampler = sampler, .coordinate = uv, .offset = unknown(kIvec2)});
  refusesCall("needs a comparison sampler", Op::TextureSample,
              {texture({.depth = true}), sampler, uv, {}, one});
  refusesCall("cannot be sampled", Op::TextureSample,
              {texture({.multisampled = true}), sampler, uv});
  refusesCall("cannot be gathered", Op::TextureGather, {texture({Dimension::D1}), sampler, one});
  refusesCall("a cube has no texel", Op::TextureLoad, {texture({Dimension::Cube}), {}, texel});
  refusesCall("cannot be read", Op::TextureLoad, {texture({.access = Access::Write}), {}, texel});
  refusesCall("cannot be written", Op::TextureStore,
              {.texture = plain, .coordinate = texel, .texel = b.zero(kVec4)});
}

TEST_F(Validate, Stages) {
  refuses("compute stage only", [&] { b.op(Op::WorkgroupBarrier, {}); });
  refuses("compute stage only", [&] { b.load(global(AddressSpace::Workgroup, kFloat)); });
  refuses("take and return nothing", [&] { module.addParameter(main, "x", kFloat); });
  refuses("a workgroup size is an int", [&] {
    entry().stage = Stage::Compute;
    entry().workgroupSize = {one, one, one};
  });

  entry().stage = Stage::Vertex;
  refuses("fragment stage only", [&] {
    const FunctionId callee = module.addFunction("callee");
    bodyOf(callee).jump(Op::Discard);
    b.call(callee);
  });
  refuses("fragment stage only", [&] {
    const ValueId sampler = global(AddressSpace::Handle, module.types.sampler());
    b.texture(Op::TextureSample, {texture({}), sampler, uv});
  });
}

TEST_F(Validate, InputsAndOutputs) {
  refuses("is not listed", [&] { b.load(input(kFloat)); });
  refuses("in the wrong list", [&] { entry().outputs = {input(kFloat)}; });
  refuses("this place is taken", [&] { entry().inputs = {input(kFloat), input(kVec2)}; });
  refuses("a location holds a scalar", [&] { entry().inputs = {input(matrixType(2, 2))}; });
  refuses("no such built-in",
          [&] { entry().inputs = {input(kUint, {BuiltinValue::VertexIndex})}; });
  refuses("no such built-in", [&] { entry().inputs = {input(kVec2, {BuiltinValue::FragCoord})}; });
}

}  // namespace
}  // namespace matiz::ir
