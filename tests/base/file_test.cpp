#include "base/file.hpp"

#include <filesystem>

#include <gmock/gmock.h>

#include "base/encoding.hpp"
#include "support/errors.hpp"
#include "support/temp_folder.hpp"

namespace matiz {
namespace {

using namespace std::string_view_literals;
using test::errorFrom;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Encoding, EveryCommonFormGivesTheSameText) {
  for (const std::string_view bytes :
       {"ab\xC3\xA9"sv, "\xEF\xBB\xBF\x61\x62\xC3\xA9"sv, "ab\xE9"sv, "\xFF\xFE\x61\0b\0\xE9\0"sv,
        "\xFE\xFF\0a\0b\0\xE9"sv, "a\0b\0\xE9\0"sv, "\0a\0b\0\xE9"sv,
        "\xFF\xFE\0\0a\0\0\0b\0\0\0\xE9\0\0\0"sv, "ab\xC3\xA9\0"sv, "ab\xC3\xA9\x1A"sv}) {
    EXPECT_EQ(decodeText(bytes), "ab\u00E9") << testing::PrintToString(bytes);
  }
}

TEST(Encoding, JoinsSurrogatesAndReplacesLoneOnes) {
  EXPECT_EQ(decodeText("\xFE\xFF\xD8\x3D\xDE\x00"sv), "\U0001F600");
  EXPECT_EQ(decodeText("\xFE\xFF\xD8\x3D\x00\x61"sv), "\uFFFDa");
}

TEST(Encoding, KeepsUtf8BesideLatin1) {
  EXPECT_EQ(decodeText("\xE2\x82\xAC \xE9 \xED\xA0\x80"), "\u20AC \u00E9 \u00ED\u00A0\u0080");
}

TEST(File, SaysWhatIsWrongWithAPath) {
  const test::TempFolder folder;
  const std::string binary = folder.write("a.png", "\x89PNG\r\n\x1A\n\0\0\0\rIHDR"sv);
  EXPECT_THAT(errorFrom([&] { readText(binary); }), HasSubstr("is a binary file"));
  EXPECT_THAT(errorFrom([&] { readText(folder.path()); }), HasSubstr("is a folder"));
  EXPECT_THAT(errorFrom([&] { readText(folder.path("b")); }), HasSubstr("No such file"));
  EXPECT_THAT(errorFrom([] { readBytes("/dev/zero", 1 << 20); }), HasSubstr("larger than 1 MiB"));
}

TEST(File, AFailureKeepsTheEarlierFiles) {
  const test::TempFolder folder;
  const std::vector<OutputFile> files{{folder.write("a", "old"), "new"},
                                      {folder.write("b", "") + "/c", "new"}};
  EXPECT_THAT(errorFrom([&] { writeFiles(files); }), HasSubstr("cannot write"));
  EXPECT_EQ(folder.read("a"), "old");
  EXPECT_THAT(folder.list(), ElementsAre("a", "b"));
}

TEST(File, MakesFoldersAndWritesThroughLinks) {
  const test::TempFolder folder;
  std::filesystem::create_symlink(folder.write("real", "old"), folder.path("link"));
  writeFiles(std::vector<OutputFile>{{folder.path("link"), "new"}, {folder.path("x/y/z"), "deep"}});
  EXPECT_EQ(folder.read("real"), "new");
  EXPECT_EQ(folder.read("x/y/z"), "deep");
}

TEST(File, WritesSpecialFilesInPlace) {
  writeFiles(std::vector<OutputFile>{{"/dev/null", "text"}});
  EXPECT_TRUE(std::filesystem::is_character_file("/dev/null"));
}

}  // namespace
}  // namespace matiz
