#include <cstdlib>
#include <filesystem>

#include <fmt/core.h>

#include "base/file.hpp"
#include "ir/builder.hpp"
#include "ir/validate.hpp"
#include "support/op_samples.hpp"
#include "translate.hpp"

namespace matiz::wgsl {
namespace {

using namespace ir;

/// A module with one entry point, and a builder at the end of its function.
struct Shader {
  explicit Shader(Stage stage) {
    const ValueId one = b.number(kUint, 1);
    module.entryPoints.push_back({.name = "main", .stage = stage, .function = main});
    if (stage == Stage::Compute) module.entryPoints[0].workgroupSize = {one, one, one};
  }

  ValueId global(AddressSpace space, TypeId type) {
    const Global global{.type = type, .space = space, .binding = {0, module.globals.size()}};
    return module[module.addGlobal("g", global)].value;
  }
  std::string text() const {
    validate(module);
    return write(module).text;
  }

  Module module;
  FunctionId main = module.addFunction("main");
  Builder b{module, module[main].body};
};

TEST(Tint, RefusesBadWgsl) {
  if (!test::hasTint()) GTEST_SKIP() << "run `npm ci` to install Tint";
  const std::vector<std::string> modules{"fn f() {}", "fn f() { let x = 1.0 / 0.0; }", "fn"};
  EXPECT_THAT(test::tintErrors(modules),
              testing::ElementsAre("", testing::HasSubstr("cannot be represented"),
                                   testing::HasSubstr("error")));
}

TEST(Tint, AcceptsEveryRowWithAnyOperandsConstant) {
  std::vector<std::string> modules;
  for (const OpInfo& row : allOps()) {
    if (!row.signature.empty()) modules.push_back(write(test::sampleOf(row)).text);
  }
  expectTintAccepts(modules);
}

TEST(Tint, AcceptsComputeShaders) {
  Shader s(Stage::Compute);
  Module& module = s.module;
  const Builder root(module, module.root);
  const ValueId size = root.append({.op = Op::Override,
                                    .type = kUint,
                                    .immediate = 8,
                                    .operands = {root.number(kUint, 4)},
                                    .name = "size"});
  const ValueId twice = root.op(Op::Multiply, {size, root.number(kUint, 2)});
  module.entryPoints[0].workgroupSize[0] = twice;
  const ValueId tile = s.global(AddressSpace::Workgroup, module.types.array(kVec4, 0, twice));
  const ValueId counts =
      s.global(AddressSpace::Storage, module.types.array(module.types.atomic(ScalarKind::Uint), 0));
  const ValueId counter = s.b.let("counter", s.b.index(counts, size));
  for (const OpInfo& row : allOps()) {
    if (has(row.op, kComputeOnly) && row.op != Op::WorkgroupUniformLoad) s.b.op(row.op, {});
    if (!has(row.op, kAtomic)) continue;
    std::vector operands{counter};
    if (row.op != Op::AtomicLoad) operands.push_back(s.b.op(Op::ArrayLength, {counts}));
    if (row.op == Op::AtomicCompareExchange) operands.push_back(size);
    s.b.op(row.op, operands);
  }
  const ValueId first = s.b.op(Op::WorkgroupUniformLoad, {s.b.index(tile, s.b.zero(kInt))});
  s.b.store(s.b.index(tile, size), s.b.swizzle(first, {0, 1}), {2, 0});
  const TypeId image = module.types.texture({.dimension = Dimension::D2Array,
                                             .storageFormat = TextureFormat::RGBA8Unorm,
                                             .access = Access::Write});
  s.b.texture(Op::TextureStore, {.texture = s.global(AddressSpace::Handle, image),
                                 .coordinate = s.b.spread(size, 2),
                                 .layer = size,
                                 .texel = first});
  const std::string text = s.text();
  EXPECT_THAT(text, testing::HasSubstr("@id(7) override size: u32 = 4u;"));
  EXPECT_THAT(text, testing::HasSubstr("g[size].z = "));
  expectTintAccepts({text});
}

TEST(Tint, AcceptsEveryKindOfTextureRead) {
  std::vector<std::string> modules;
  const auto add = [&](std::string_view sampler, std::string_view reads) {
    modules.push_back(translate(fmt::format("uniform highp {} s; void main() {{ if (v.x > 0.) "
                                            "colour = vec4({}); }}",
                                            sampler, reads))
                          .text);
  };
  for (const std::string prefix : {"", "i", "u"}) {
    add(prefix + "sampler2D",
        "texture(s, v.xy, v.z) + textureProj(s, v) + textureLodOffset(s, v.xy, v.z, ivec2(1)) + "
        "textureGradOffset(s, v.xy, v.zw, v.xy, -ivec2(1, 2)) + texelFetch(s, n.xy, n.z)");
    add(prefix + "sampler2DArray", "texture(s, v.xyz) + textureLod(s, v.xyz, 1.)");
    add(prefix + "sampler3D", "texture(s, v.xyz) + texelFetch(s, textureSize(s, 0), 0)");
    add(prefix + "samplerCube", "texture(s, v.xyz) + textureGrad(s, v.xyz, v.xyz, v.xyz)");
  }
  add("sampler2DShadow",
      "texture(s, v.xyz), textureLod(s, v.xyz, v.w), texture(s, v.xyz, 1.), "
      "textureGrad(s, v.xyz, v.xy, v.zw)");
  add("sampler2DArrayShadow", "texture(s, v)");
  add("samplerCubeShadow", "texture(s, v)");
  expectTintAccepts(modules);
}

TEST(Tint, AcceptsWhatItWouldRefuseAsWritten) {
  std::string chain;
  std::string choices;
  std::string sum;
  for (int i = 0; i < 200; ++i) {
    chain += fmt::format("if (n.x == {0}) colour.x = {0}.; else ", i);
    if (i < 100) choices += fmt::format("n.x == {0} ? sin(v.x + {0}.) : ", i);
    sum += "v * 2. + v.x + ";
  }
  const std::vector<std::string> bodies{
      chain + "discard;",
      "colour.x = " + choices + "0.;",
      "colour = " + sum + "v;",
      "colour = vec4(1. / 0., sqrt(-1.), v.x / 0., 3.4028235e38) * BIG + start;",
      "colour = vec4(n / 0 + n % ivec4(1, 0, 2, 3) + (n << 40) + (1 << 31) - 2147483647 - 1);",
      "int zero = 0, far = 9; float a[2]; colour = vec4(n.x / zero, n.x << far * 9, a[far], "
      "v[far]);",
      "colour = vec4(bvec2(n.x < n.y, n.z > n.w), n.x < n.y >> 1, (n.x & 1 | 2) == 3);",
      "colour.x = - -v.x - -1.; for (;;) { colour.y += 1.; }",
      "int i = 0; do { if (v.x > 0.) continue; i++; } while (i < 3 && sin(v.y) > 0.);",
      "for (int i = 0, j = 1; ; i++, j++) { colour += v; }",
      "switch (n.x) { case 0: case 1: colour = v; case 2: colour.x++; break; default: discard; }",
      "colour = vec4(mix(vec2(1), vec2(2), .5) * mat2(1, 2, 3, 4), uint(-1), forever());",
  };
  std::vector<std::string> modules;
  modules.reserve(bodies.size());
  for (const std::string& body : bodies) {
    modules.push_back(translate("const float BIG = 1. / 0.; float start = -BIG;"
                                "float forever() { while (true) { if (v.x > 0.) return 1.; } }"
                                "void main() {" +
                                body + "}")
                          .text);
  }
  expectTintAccepts(modules);
}

TEST(Tint, AcceptsTheCorpus) {
  const char* corpus = std::getenv("MATIZ_CORPUS");
  if (corpus == nullptr) GTEST_SKIP() << "MATIZ_CORPUS is not set";
  std::vector<std::string> modules;
  for (const char* folder : {"shadertoy", "glsl", "glmark2"}) {
    for (const auto& file :
         std::filesystem::directory_iterator(corpus + ("/" + std::string(folder)))) {
      const std::string extension = file.path().extension();
      if (extension != ".glsl" && extension != ".frag" && extension != ".vert") continue;
      const glsl::StageSource stage{readText(file.path())};
      modules.push_back("// " + stage.file.name + "\n" +
                        write(glsl::read({&stage, 1}).module).text);
    }
  }
  EXPECT_FALSE(modules.empty());
  expectTintAccepts(modules);
}

}  // namespace
}  // namespace matiz::wgsl
