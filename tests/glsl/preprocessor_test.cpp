#include "glsl/preprocessor.hpp"

#include <map>
#include <string>
#include <utility>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "support/errors.hpp"

namespace matiz::glsl {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Result {
  SourceMap sources;
  Preprocessed output;

  explicit Result(std::string text, const ReadOptions& options = {})
      : output(preprocess(sources, sources.add({"a.glsl", std::move(text)}), options)) {}
};

/// The tokens, with one space between each two.
std::string expand(std::string text, const ReadOptions& options = {}) {
  const Result result(std::move(text), options);
  std::string joined;
  for (const Token& token : result.output.tokens) {
    if (!joined.empty() && token.kind != TokenKind::End) joined += ' ';
    joined += token.text;
  }
  return joined;
}

std::string errorOf(const std::string& text, const ReadOptions& options = {}) {
  return test::errorFrom([&] { expand(text, options); });
}

bool holds(const std::string& condition, Dialect dialect = Dialect::Es300) {
  return expand("#if " + condition + "\nyes\n#endif", {dialect}) == "yes";
}

std::string repeat(const std::string& text, int count) {
  std::string repeated;
  for (int i = 0; i < count; ++i) repeated += text;
  return repeated;
}

ReadOptions withFiles(std::map<std::string, std::string> files) {
  return {.resolveInclude = [files = std::move(files)](const Include& include) {
    const auto found = files.find(std::string(include.name));
    return found == files.end() ? std::nullopt
                                : std::optional(SourceFile{found->first, found->second});
  }};
}

TEST(Lexer, TakesTheLongestToken) {
  EXPECT_EQ(expand("a+++b<<=c^^d>=e"), "a ++ + b <<= c ^^ d >= e");
  EXPECT_EQ(expand("1.e-3+.5f-0xE+1u v.x"), "1.e-3 + .5f - 0xE + 1u v . x");
}

TEST(Lexer, JoinsContinuedLinesAnywhere) {
  EXPECT_EQ(expand("flo\\\nat x +\\\r\n= 1\\\r.5e\\\n-2"), "float x += 1.5e-2");
  EXPECT_EQ(expand("a // b \\\n c\nd /\\\n* e *\\\n/ f"), "a d f");
  EXPECT_EQ(expand("#def\\\nine F\\\n(x) \\\n -x\nF(1)"), "- 1");
}

TEST(Lexer, TakesEveryKindOfLineEndAndSpace) {
  EXPECT_EQ(expand("#define A 1\r#define B 2\r\nA // c\rB __LINE__"), "1 2 4");
  EXPECT_EQ(expand("\xEF\xBB\xBF#define\xC2\xA0X\xC2\xA0y\nX"), "y");
}

TEST(Lexer, AllowsAnyByteInCommentsAndSkippedText) {
  using namespace std::string_literals;
  EXPECT_EQ(expand("a /* \0\xFF */ b // \0\xFE'\n#if 0\n$ \" @\n#what\n#endif"s), "a b");
  EXPECT_THAT(errorOf("a\n é"), HasSubstr("a.glsl:2:2: error: GLSL has no character 'é'"));
  EXPECT_THAT(errorOf("a\0"s), HasSubstr("unexpected byte 0x00"));
  EXPECT_THAT(errorOf("a /*/"), HasSubstr("1:3: error: this comment has no closing"));
  EXPECT_THAT(errorOf("a #define B"), HasSubstr("first thing on its line"));
}

TEST(Macros, ExpandArgumentsFirstAndRescan) {
  EXPECT_EQ(expand("#define F(a, b) b - a\n#define P (1, 2)\nF(P, F(x,\ny))"), "y - x - ( 1 , 2 )");
  EXPECT_EQ(expand("#define F(a) [a]\n#define G F\nG(1) G + F"), "[ 1 ] F + F");
  EXPECT_EQ(expand("#define F() 1\n#define G(a) <a>\n#define H (a)\nF() G() H"), "1 < > ( a )");
  EXPECT_EQ(expand("#define CALL(f, x) f(x)\n#define N(x) -x\nCALL(N, 2)"), "- 2");
}

TEST(Macros, NeverExpandInsideThemselves) {
  EXPECT_EQ(expand("#define A B + A\n#define B A\nA B"), "A + A B + A");
  EXPECT_EQ(expand("#define A x A\n#define ID(a) a\nID(ID(A))"), "x A");
  EXPECT_EQ(expand("#define F(a) a * G\n#define G(a) F(a)\nF(2)(9)"), "2 * 9 * G");
  EXPECT_EQ(expand("#define F(a) a\nF(F)(1)"), "F ( 1 )");
}

TEST(Macros, Paste) {
  const std::string cat = "#define CAT(a, b) a ## b\n#define N 3\n";
  EXPECT_EQ(expand(cat + "CAT(vec, N) CAT(+, =) CAT(x y, 1 2)"), "vecN += x y1 2");
  EXPECT_EQ(expand(cat + "#define LATE(a, b) CAT(a, b)\nLATE(vec, N)"), "vec3");
  EXPECT_EQ(expand(cat + "#define AB 7\nCAT(A, B) CAT(, N) CAT(x, ) CAT(, )"), "7 3 x");
  EXPECT_EQ(expand("#define J(a, b, c) x a ## b ## c\nJ(, , z) J(p, , z)"), "x z x pz");
  EXPECT_THAT(errorOf(cat + "CAT(/, /)"), HasSubstr("cannot join '/' and '/'"));
  EXPECT_THAT(errorOf("#define A x ##"), HasSubstr("a token on each side"));
}

TEST(Macros, AllowDirectivesAmongArguments) {
  EXPECT_EQ(expand("#define F(a) (a)\nF(x\n#if F(0)\ny\n#else\nz\n#undef F\n#endif\n)"), "( x z )");
}

TEST(Macros, RefuseWrongCallsAndDefinitions) {
  EXPECT_THAT(errorOf("#define F(a) a\nF(1, 2)"), HasSubstr("takes 1 argument, not 2"));
  EXPECT_THAT(errorOf("#define F(a) a\nF((1)"), HasSubstr("2:1: error: this call of macro 'F'"));
  EXPECT_THAT(errorOf("#define F(a, a) a"), HasSubstr("two parameters named 'a'"));
  EXPECT_THAT(errorOf("#define F(a,) a"), HasSubstr("expected the name"));
  EXPECT_THAT(errorOf("#define GL_X 1"), HasSubstr("reserved"));
  EXPECT_THAT(errorOf("#undef __LINE__"), HasSubstr("reserved"));
  EXPECT_THAT(errorOf("#define A 1 + 2\n#define A 1+2"), HasSubstr("already defined"));
  EXPECT_EQ(expand("#define A 1 + 2\n#define A  1 /**/ +  2\nA\n#undef A\nA"), "1 + 2 A");
}

TEST(Macros, ComeFromOptions) {
  const ReadOptions options{.defines = {{"A"}, {"TWICE(x)", "x + x"}, {"NONE", ""}}};
  EXPECT_EQ(expand("TWICE(A) NONE", options), "1 + 1");
  EXPECT_THAT(errorOf("", {.defines = {{"1"}}}), HasSubstr("<command line>:1:1"));
}

TEST(Macros, KeepBothPlacesOfEachToken) {
  const Result result("#define ONE 1.0\n#define ADD(a) a + ONE\nADD(x)");
  const auto places = [&](size_t i) {
    const Span span = result.output.tokens[i].span;
    return fmt::format("{} at {}", result.sources.text(span.spelling),
                       result.sources.text(span.expansion));
  };
  EXPECT_EQ(places(0), "x at x");
  EXPECT_EQ(places(1), "+ at ADD(x)");
  EXPECT_EQ(places(2), "1.0 at ADD(x)");
}

TEST(Conditions, FollowPrecedenceIn32Bits) {
  EXPECT_TRUE(holds("1 + 2 * 3 == 7 && (1 | 2 ^ 3 & 1) == 3 && 1 << 2 + 1 == 8"));
  EXPECT_TRUE(holds("010 == 8 && 0x1F == 31u && -7 / 2 == -3 && 7 % 4 == 3 && 8 - 2 - 1 == 5"));
  EXPECT_TRUE(holds("2147483647 + 1 < 0 && 0xFFFFFFFF == ~0 && -8 >> 1 == -4"));
  EXPECT_TRUE(holds("(1 << 31) / -1 == 1 << 31"));
  EXPECT_FALSE(holds("!defined GL_ES || defined(NOTHING)"));
  EXPECT_THAT(errorOf("#if 4294967296\n#endif"), HasSubstr("32-bit integers"));
  EXPECT_THAT(errorOf("#if 1.0\n#endif"), HasSubstr("32-bit integers"));
  EXPECT_THAT(errorOf("#if 1 << 32\n#endif"), HasSubstr("0 to 31 bits"));
}

TEST(Conditions, ShortCircuit) {
  EXPECT_TRUE(holds("1 || 1 / 0 || NOTHING"));
  EXPECT_FALSE(holds("defined(N) && N > 2"));
  EXPECT_THAT(errorOf("#if 0 || 1 % 0\n#endif"), HasSubstr("1:12: error: division by zero"));
}

TEST(Conditions, TakeOneBranch) {
  EXPECT_EQ(
      expand("#if 0\na\n#if 1\nb\n#else\nc\n#endif\n#elif 1\nd\n#elif 1/0\ne\n#else\nf\n#endif"),
      "d");
  EXPECT_THAT(errorOf("\n#ifdef A"), HasSubstr("2:2: error: this has no matching #endif"));
  EXPECT_THAT(errorOf("#endif"), HasSubstr("has no #if"));
  EXPECT_THAT(errorOf("#if 1\n#else\n#elif 1\n#endif"), HasSubstr("after #else"));
}

TEST(Dialects, OnlyAutoWithoutAVersionIsLenient) {
  for (const std::string text :
       {"#if !NOTHING\nx\n#endif", "#if 1\nx\n#endif FOG", "#define D defined(D)\n#if D\nx\n#endif",
        "x\n#extension all : disable"}) {
    EXPECT_EQ(expand(text), "x");
    EXPECT_EQ(expand("#version 330 core\n" + text), "x");
    EXPECT_NE(errorOf(text, {Dialect::Es100}), "") << text;
    EXPECT_NE(errorOf("#version 300 es\n" + text), "") << text;
  }
}

TEST(Dialects, SetThePredefinedMacros) {
  const std::string macros = "__VERSION__ GL_ES HW_PERFORMANCE GL_EXT_frag_depth";
  EXPECT_EQ(expand(macros + " // mainImage"), "100 1 HW_PERFORMANCE 1");
  EXPECT_EQ(expand(macros + " mainImage"), "300 1 1 GL_EXT_frag_depth mainImage");
  EXPECT_EQ(expand("__VERSION__ /* mainImage */ mainImage2 _mainImage"),
            "100 mainImage2 _mainImage");
  EXPECT_EQ(expand("__VERSION__ / /* mainImage // */mainImage"), "300 / mainImage");
  EXPECT_EQ(expand(macros, {Dialect::Shadertoy}), "300 1 1 GL_EXT_frag_depth");
  EXPECT_EQ(expand("#version 100\nmainImage " + macros), "mainImage 100 1 HW_PERFORMANCE 1");
  EXPECT_EQ(expand("#version 450\n" + macros), "450 GL_ES HW_PERFORMANCE GL_EXT_frag_depth");
}

TEST(Directives, Version) {
  const Result desktop("\n#define A\n#version 330 core");
  EXPECT_EQ(desktop.output.version->number, 330U);
  EXPECT_FALSE(desktop.output.version->es);
  EXPECT_FALSE(Result("x").output.version);
  EXPECT_EQ(errorOf("// a\n#version 100", {Dialect::Es100}), "");
  EXPECT_THAT(errorOf("\n#version 300 es", {Dialect::Es300}), HasSubstr("first line"));
  EXPECT_THAT(errorOf("#version 300 es", {Dialect::Es100}), HasSubstr("dialect"));
  EXPECT_THAT(errorOf("x\n#version 100"), HasSubstr("before everything else"));
  EXPECT_THAT(errorOf("#version 300"), HasSubstr("'#version 300 es'"));
}

TEST(Directives, Extension) {
  const std::string depth = "#extension GL_EXT_frag_depth : require\n";
  EXPECT_THAT(Result(depth + "#extension GL_X_y : enable").output.extensions,
              ElementsAre("GL_EXT_frag_depth"));
  EXPECT_THAT(Result(depth + "#extension all : disable").output.extensions, IsEmpty());
  EXPECT_THAT(errorOf("#version 300 es\n" + depth), HasSubstr("built into this version"));
  EXPECT_THAT(errorOf("#extension GL_X_y : require"), HasSubstr("'GL_X_y' is not supported"));
}

TEST(Directives, LineErrorAndPragma) {
  EXPECT_EQ(expand("#line 10 + 10 3\n__LINE__ /*\n*/ __LINE__ __FILE__"), "20 21 3");
  EXPECT_EQ(expand("#define F(a) a __LINE__\nF(__LINE__\n)"), "2 3");
  EXPECT_THAT(errorOf("#line 50\n#error don't go"), HasSubstr("2:2: error: #error don't go"));
  EXPECT_TRUE(Result("#pragma STDGL invariant(all)").output.allInvariant);
  EXPECT_FALSE(Result("#\n#pragma what $").output.allInvariant);
}

TEST(Includes, ReadThroughTheResolver) {
  const ReadOptions options = withFiles({{"lib//a", "#pragma once\n#include <b>\na __LINE__"},
                                         {"b", "#include \"lib//a\"\n#define B b"},
                                         {"open", "#if 1"}});
  EXPECT_EQ(expand("#include \"lib//a\"\n#include <lib//a>\nB", options), "a 3 b");
  EXPECT_EQ(expand("#if 0\n#include <none>\n#endif", options), "");
  EXPECT_THAT(errorOf("#include <none>", options), HasSubstr("cannot find <none>"));
  EXPECT_THAT(errorOf("#include <open>\n#endif", options), HasSubstr("open:1:2"));
}

TEST(PreprocessorLimits, EndDeepNesting) {
  EXPECT_THAT(errorOf("#include <a>", withFiles({{"a", "#include <a>"}})), HasSubstr("64 deep"));
  EXPECT_THAT(errorOf("#if " + repeat("(-", 10000)), HasSubstr("256 deep"));
  EXPECT_THAT(errorOf("#define F(a) a\n" + repeat("F(", 300) + repeat(")", 300)),
              HasSubstr("256 deep"));
}

TEST(PreprocessorLimits, EndTextThatMultiplies) {
  const auto nested = [](const std::string& macros) {
    return macros + repeat("F(", 60) + "x" + repeat(")", 60);
  };
  EXPECT_THAT(errorOf(nested("#define F(a) " + repeat("a ", 4000) + "\n")), HasSubstr("expand to"));
  EXPECT_THAT(errorOf(nested("#define G(a) a ## a\n#define F(a) G(a)\n")), HasSubstr("expand to"));

  std::map<std::string, std::string> files = {{"40", ""}};
  for (int i = 0; i < 40; ++i) {
    files[std::to_string(i)] = repeat(fmt::format("#include <{}>\n", i + 1), 2);
  }
  EXPECT_THAT(errorOf("#include <0>", withFiles(files)), HasSubstr("expand to"));
}

}  // namespace
}  // namespace matiz::glsl
