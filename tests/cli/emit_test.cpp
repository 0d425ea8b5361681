#include "cli/program.hpp"
#include "support/tint.hpp"

namespace matiz::cli {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Emit : public ProgramTest {
 protected:
  Result emit(const std::string& input) {
    return run({"diagnose", input, "--backend", "sim", "--size", "8x8", "--emit", "out"});
  }
};

TEST_F(Emit, GivesAComputeShaderItsSwitches) {
  folder.write("sum.wgsl", R"(
    @group(0) @binding(0) var<storage> given: array<f32>;
    @group(0) @binding(1) var<storage, read_write> sums: array<f32>;
    var<workgroup> shared_: array<f32, 64>;
    @compute @workgroup_size(64) fn main(@builtin(local_invocation_index) i: u32) {
      shared_[i] = sin(cos(sin(cos(given[i]))));
      workgroupBarrier();
      sums[i] = pow(shared_[63 - i], 1.5);
    })");
  const Result result = emit("sum.wgsl");
  ASSERT_EQ(result.exitCode, 0) << result.err;
  const std::string text = folder.read("out/sum.wgsl");
  EXPECT_THAT(text, HasSubstr("4 bytes at group 0, binding 2."));
  if (test::hasTint()) {
    EXPECT_THAT(test::tintErrors({&text, 1}), ElementsAre(""));
  }

  const auto counted = [&](const std::string& input, Arguments arguments) {
    arguments.insert(arguments.end(), {"--size", "8x8", "--dispatch", "1,1,1", "--json"});
    arguments.insert(arguments.begin(), {"count", input});
    return run(arguments).json().at("passes").at(0);
  };
  const nlohmann::json normal = counted("sum.wgsl", {});
  EXPECT_EQ(counted("out/sum.wgsl", {}).at("flops"), normal.at("flops"));
  EXPECT_GT(counted("out/sum.wgsl", {"--set", "double_arithmetic=1"}).at("flops"),
            2 * normal.at("flops").get<int>());
  EXPECT_EQ(normal.at("reads"), 64);
  EXPECT_EQ(counted("out/sum.wgsl", {"--set", "no_reads=1"}).at("reads"), 0);
}

TEST_F(Emit, KeepsEachPipelineInAFileOfItsOwnInsideTheFolder) {
  folder.write("a.toml", R"(version = 1
    pass = [{name = "../a", shader = "good.glsl"}, {name = ".._a", shader = "good.glsl"}])");
  const Result result = emit("a.toml");
  ASSERT_EQ(result.exitCode, 0) << result.err;
  EXPECT_THAT(folder.list("out"),
              ElementsAre(".._a-2.layout.json", ".._a-2.wgsl", ".._a.layout.json", ".._a.wgsl"));
}

TEST_F(Emit, SaysThatADepthPassHasNothing) {
  folder.write("a.wgsl", "@vertex fn v() -> @builtin(position) vec4f { return vec4f(1); }");
  EXPECT_THAT(emit("a.wgsl").out, HasSubstr("Nothing to emit"));
}

}  // namespace
}  // namespace matiz::cli
