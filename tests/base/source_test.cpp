#include "base/source.hpp"

#include <gmock/gmock.h>

namespace matiz {
namespace {

std::string errorAt(const std::string& text, uint32_t offset) {
  SourceMap sources;
  sources.add({"other.glsl", "first file\n"});
  const Range file = sources.add({"a.glsl", text});
  return sources.error(Span::of({file.begin + offset, file.begin + offset + 1}), "bad").what();
}

TEST(SourceMap, PointsAtLineAndColumn) {
  EXPECT_EQ(errorAt("one\n\ttwo x\nthree", 9), "a.glsl:2:6: error: bad\n\ttwo x\n\t    ^");
}

TEST(SourceMap, CountsEachKindOfLineEndOnce) {
  EXPECT_THAT(errorAt("a\r\nb\rc\nd", 7), testing::StartsWith("a.glsl:4:1:"));
}

TEST(SourceMap, ALineEndBelongsToItsLine) {
  EXPECT_THAT(errorAt("a\r\nb\n", 1), testing::StartsWith("a.glsl:1:2:"));
  EXPECT_THAT(errorAt("a\r\nb\n", 4), testing::StartsWith("a.glsl:2:2:"));
  EXPECT_THAT(errorAt("a\r", 2), testing::StartsWith("a.glsl:2:1:"));
}

TEST(SourceMap, CountsColumnsInCharacters) {
  EXPECT_EQ(errorAt("/*é*/ x", 7), "a.glsl:1:7: error: bad\n/*é*/ x\n      ^");
}

TEST(SourceMap, ClipsALongLineAroundTheCaret) {
  const std::string text = std::string(500, 'a') + "X" + std::string(500, 'b');
  EXPECT_EQ(errorAt(text, 500), "a.glsl:1:501: error: bad\n" + text.substr(400, 200) + "\n" +
                                    std::string(100, ' ') + "^");
}

TEST(SourceMap, NotesTheMacroThatAnErrorIsSpelledIn) {
  SourceMap sources;
  sources.add({"a.glsl", "#define M oops\nM"});
  EXPECT_THAT(sources.error({.expansion = {16, 17}, .spelling = {11, 15}}, "bad").what(),
              testing::AllOf(testing::StartsWith("a.glsl:2:1: error: bad"),
                             testing::HasSubstr("a.glsl:1:11: note: from this macro")));
}

}  // namespace
}  // namespace matiz
