#include <gmock/gmock.h>

#include "glsl/reading.hpp"

namespace matiz::glsl {
namespace {

using testing::HasSubstr;

/// The dump of a function with this body, an int `n`, and a global int `g`.
std::string lowered(const std::string& body) {
  return dumpOf("int g; void f(int n) {" + body + "} void main() { f(1); }", "f");
}

TEST(ReaderLoops, ForFillsAllFourBlocks) {
  EXPECT_EQ(lowered("for (int i = 0; i < n; ++i) continue;"), R"(
  Loop
  setup:
    i = Variable 0
  test:
    %0 = Load i
    %1 = Less %0, n
    Yield %1
  body:
    Continue
  step:
    %2 = Load i
    %3 = Add %2, 1
    Store i, %3
)");
}

TEST(ReaderLoops, DoWhileTestsInItsStep) {
  EXPECT_THAT(lowered("do g = 1; while (n < 2);"), HasSubstr(R"(
  step:
    %0 = Less n, 2
    Yield %0
)"));
}

TEST(ReaderSwitch, GuardsSectionsThatFallThrough) {
  EXPECT_EQ(lowered("switch (n) { case 0: g = 1; default: g = 2; case 2: g = 3; break;"
                    "case 3: case 4: return; }"),
            R"(
  Switch n
  case 0, 2 default:
    %0 = Equal n, 0
    If %0
    then:
      Store g, 1
    %1 = Equal n, 2
    %2 = Not %1
    If %2
    then:
      Store g, 2
    Store g, 3
  case 3, 4:
    Return
)");
}

TEST(ReaderSwitch, HoistsOnlyVariablesThatSectionsShare) {
  EXPECT_EQ(lowered("switch (n) { case 0: int a = 1, b = 2; const int c = 3; break;"
                    "default: a = c; }"),
            R"(
  a = Variable
  Switch n
  case 0:
    Store a, 1
    b = Variable 2
    c = Let 3
  case default:
    Store a, 3
)");
}

TEST(ReaderSwitch, HoistsAVariableThatIsDeclaredAfterABreak) {
  EXPECT_EQ(lowered("switch (n) { case 0: break; int a = n + 1; default: a = 3; }"), R"(
  a = Variable
  Switch n
  case 0:
  case default:
    Store a, 3
)");
}

TEST(ReaderStatements, DeadCodeIsCheckedAndDropped) {
  EXPECT_EQ(lowered("{ return; } g = 1;"), "\n  Return\n");
  EXPECT_THAT(errorIn("void main() { return; int a = 1.; }"), HasSubstr("must be 'int'"));
}

TEST(ReaderFunctions, FallingOffTheEndReturnsZero) {
  EXPECT_THAT(dumpOf("int f(bool b) { if (b) return 1; } void main() { f(true); }", "f"),
              testing::EndsWith("    Return 1\n  Return 0\n"));
}

TEST(ReaderFunctions, OnlyAssignedParametersAreCopied) {
  EXPECT_EQ(dumpOf("void f(int a[2], int b) { b = a[1]; } void main() { f(int[](1, 2), 3); }", "f"),
            R"(
  b = Variable b
  %0 = Index a, 1
  Store b, %0
)");
}

TEST(ReaderFunctions, PassesALocalDirectlyUnlessItIsAliased) {
  const std::string f = "int g; void f(inout int a, out int b) {}";
  EXPECT_EQ(dumpOf(f + "void main() { int x; f(x, g); }", "fragmentMain"), R"(
  x = Variable
  b = Variable
  Call f x, b
  %0 = Load b
  Store g, %0
)");
  EXPECT_EQ(dumpOf(f + "void main() { int x; f(x, x); }", "fragmentMain"), R"(
  x = Variable
  %0 = Load x
  a = Variable %0
  b = Variable
  Call f a, b
  %1 = Load a
  Store x, %1
  %2 = Load b
  Store x, %2
)");
}

TEST(ReaderFunctions, CopiesInBeforeALaterArgumentWrites) {
  EXPECT_THAT(
      dumpOf("void f(inout int a, int b) {} void main() { int x; f(x, x = 5); }", "fragmentMain"),
      HasSubstr("  %0 = Load x\n  Store x, 5\n  a = Variable %0\n"));
}

TEST(ReaderGlobals, RunTimeInitialisersRunFirst) {
  EXPECT_EQ(dumpOf("uniform int u; const int k = 2; int a = k, b = u; void main() { a = 1; }",
                   "fragmentMain"),
            "\n  %0 = Load u\n  Store b, %0\n  Store a, 1\n");
}

}  // namespace
}  // namespace matiz::glsl
