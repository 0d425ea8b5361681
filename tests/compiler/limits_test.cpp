#include <fmt/core.h>
#include <gmock/gmock.h>

#include "matiz/compile.hpp"

namespace matiz {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

/// `pattern` for each number below `count`. `{0}` is that number and `{1}` the next.
std::string numbered(int count, std::string_view pattern) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i, i + 1);
  return text;
}

std::string repeated(std::string_view part, size_t count) {
  std::string text;
  for (size_t i = 0; i < count; ++i) text += part;
  return text;
}

ShaderSource glsl(const std::string& globals, const std::string& body = "") {
  return {"a.frag",
          "#version 450\nuniform int k; out vec4 o;\n" + globals + "\nvoid main() {" + body + "}"};
}

ShaderSource wgsl(const std::string& globals, const std::string& body = "") {
  return {"a.wgsl", globals + "\n@fragment fn main() { var k = 0; " + body + "}"};
}

void expectRefused(const ShaderSource& source, const char* message) {
  EXPECT_THAT([&] { compileToWgsl({source}); },
              testing::ThrowsMessage<Error>(
                  AllOf(ContainsRegex("^a\\.[a-z]+:[0-9]+:[0-9]+:"), HasSubstr(message))));
}

TEST(Limits, SourceBytes) {
  EXPECT_THAT([] { compileToWgsl({glsl(std::string(64 << 20, ' '))}); },
              testing::ThrowsMessage<Error>(HasSubstr("'a.frag' is larger than 64 MiB")));
}

TEST(Limits, Tokens) {
  const std::string tokens(4 << 20, ';');
  expectRefused(glsl(tokens), "more than 4194304 tokens");
  expectRefused(wgsl(tokens), "more than 4194304 tokens");
}

TEST(Limits, ALongNameCountsAsManyTokensOfAMacro) {
  expectRefused(glsl("#define A " + std::string(1 << 20, 'a') + "\n" + repeated("A ", 300)),
                "expand to more than 8388608 tokens");
}

TEST(Limits, Operations) {
  expectRefused(glsl("float a[4096];", repeated("a == a;", 300)), "more than 4194304 operations");
}

TEST(Limits, WrittenBytes) {
  const std::string name(1 << 20, 'S');
  expectRefused(wgsl(fmt::format("struct {0} {{ a: f32 }} alias T = {0};", name),
                     numbered(300, "var a{}: T;")),
                "the translation is larger than 256 MiB");
}

TEST(Limits, Nesting) {
  const std::string calls = "fn f0() {}" + numbered(300, "fn f{1}() {{ f{0}(); }}");
  expectRefused(wgsl(calls), "calls are nested more than 256 deep");
  expectRefused(wgsl("alias T0 = f32;" + numbered(257, "alias T{1} = array<T{0}, 1>;")),
                "this type is nested more than 256");
  expectRefused(wgsl("", "k = k" + repeated(" + k", 600) + ";"), "chains more than 512 operations");
}

TEST(Limits, NestingThroughCalls) {
  const std::string call = repeated("if (true) {{", 50) + "f{0}();" + repeated("}}", 51);
  const char* message = "nested more than 2048 deep";
  expectRefused(glsl("void f0() {}" + numbered(41, "void f{1}() {{" + call), "f41();"), message);
  const std::string functions = "fn f0() {}" + numbered(41, "fn f{1}() {{" + call);
  expectRefused(wgsl(functions, "f41();"), message);
  EXPECT_THAT(compileToWgsl({wgsl(functions, "f40(); f40();")}).text, HasSubstr("fn f0()"));
}

TEST(Limits, ScalarsOfOneValue) {
  expectRefused(glsl("float a[1024][1025];"), "holds more than 1048576 numbers");
  expectRefused(wgsl("var<private> a: array<array<f32, 1024>, 1025>;"),
                "holds more than 1048576 numbers");
}

TEST(Limits, ScalarsOfAllConstants) {
  expectRefused(wgsl("", repeated("_ = array<f32, 1048576>();", 33)),
                "hold more than 33554432 numbers");
  const std::string table = "const float a[1024] = {" + repeated("1.0,", 1024) +
                            "}; const float b[1024][1024] = {" + repeated("a,", 1024) + "};";
  expectRefused(glsl(table + numbered(33, "const float c{}[1024][1024] = b;")),
                "hold more than 33554432 numbers");
}

TEST(Limits, Members) {
  expectRefused(glsl("struct S0 { int a; };" + numbered(15, "struct S{1} {{ S{0} a, b; }};")),
                "more than 65536 members");
  expectRefused(wgsl("struct S0 { a: i32 }" + numbered(15, "struct S{1} {{ a: S{0}, b: S{0} }}")),
                "more than 65536 members");
}

TEST(Limits, BufferFields) {
  expectRefused(glsl("struct S { int a; }; uniform S s[200000], t[200000];"),
                "more than 262144 fields");
}

TEST(Limits, ALongArrayInStorageListsItsFirstElement) {
  const Reflection::Resource buffer =
      compileToWgsl(
          {wgsl("struct P { a: vec4f } struct B { few: array<P, 2>, many: array<P, 9999998> }"
                "@group(0) @binding(0) var<storage> b: B;",
                "k = i32(b.many[k].a.x);")})
          .reflection.resources.at(0);
  EXPECT_EQ(buffer.size, 160'000'000);
  ASSERT_EQ(buffer.fields.size(), 3);
  EXPECT_EQ(buffer.fields[2].name, "b.many[0].a");
  EXPECT_EQ(buffer.fields[2].offset, 32);
}

TEST(Limits, Functions) {
  expectRefused(glsl("void f(" + numbered(256, "int a{},") + "int b) {}"),
                "more than 256 parameters");
  expectRefused(wgsl("fn f(" + numbered(257, "a{}: i32,") + ") {}"), "more than 256 parameters");
  expectRefused(glsl(numbered(1025, "void f(int a[{1}]);")), "'f' has more than 1024 overloads");
  expectRefused(wgsl(numbered(256, "@fragment fn f{}() {{}}")), "more than 256 entry points");
  expectRefused(wgsl("@fragment fn f(" + numbered(65, "@location({0}) a{0}: f32,") + ") {}"),
                "more than 64 locations");
}

/// A kernel whose functions each move their arguments along, and add `first` or `second`.
ShaderSource doublingCalls(const std::string& type, const std::string& first,
                           const std::string& second) {
  const std::string head = "(" + numbered(11, "a{}: " + type + ",") + ")";
  const auto call = [](const std::string& added) {
    return "h{0}(" + added + "," + numbered(10, "a{},") + ");";
  };
  return {"a.wgsl", "var<workgroup> p: u32; var<workgroup> q: u32; fn h0" + head +
                        " { workgroupBarrier(); }" +
                        numbered(11, "fn h{1}" + head + " {{" + call(first) + call(second) + "}}") +
                        "@compute @workgroup_size(1) fn main() { h11(" + repeated(first + ",", 11) +
                        "); }"};
}

TEST(Limits, MixesOfArguments) {
  expectRefused(doublingCalls("u32", "0", "p"), "more than 1024 mixes of uniform and varying");
  expectRefused(doublingCalls("ptr<workgroup, u32>", "&p", "&q"),
                "more than 1024 mixes of pointers");
}

TEST(Limits, ALargeStructKeepsItsMembersApart) {
  const WgslShader shader = compileToWgsl(
      {glsl("uniform B {" + numbered(100, "float m{};") + "float loop; } b;", "o.x = b.m77;")});
  EXPECT_THAT(shader.text, HasSubstr("b.m77"));
  EXPECT_EQ(shader.reflection.resources.at(0).fields.at(100).writtenName, "b.loop_");
}

}  // namespace
}  // namespace matiz
