#include <gmock/gmock.h>

#include "base/file.hpp"
#include "capture/editable.hpp"
#include "capture/tiles.hpp"
#include "frame/passes.hpp"
#include "frame/validate.hpp"
#include "scene/capture/capture.hpp"
#include "scene/limits.hpp"
#include "support/errors.hpp"

namespace matiz::scene::capture {
namespace {

using nlohmann::json;
using testing::Contains;
using testing::Field;
using testing::HasSubstr;
using testing::IsSupersetOf;

class Reader : public testing::Test {
 protected:
  Capture read(const Options& options = {}) const {
    return decodeCapture("edited.matiz", file.bytes(), options);
  }
  static std::string errorOf(const std::string& bytes) {
    return test::errorFrom([&] { decodeCapture("edited.matiz", bytes); });
  }
  /// With one value of the manifest changed.
  std::string errorWith(const char* pointer, const json& value) const {
    test::EditableCapture edited = file;
    edited.manifest[json::json_pointer(pointer)] = value;
    return errorOf(edited.bytes());
  }

  /// Adds a pass that clears a new texture, and gives whether that follows the 64x16 canvas.
  bool followsScreen(uint32_t width, uint32_t height) {
    json& textures = file.manifest["textures"];
    const json color{{"view", {{"texture", textures.size()}}}, {"loadOp", "clear"}};
    file.manifest["steps"].push_back({{"kind", "render"}, {"colorAttachments", {color}}});
    textures.push_back({{"size", {width, height, 1}}, {"format", "r8unorm"}, {"label", "new"}});
    const auto index = static_cast<uint32_t>(textures.size() - 1);
    return read().scene.frame.textures[{index}].followsScreen.value();
  }

  test::EditableCapture file{test::tilesFixture()};
};

TEST_F(Reader, OpensTheFirstVersion) {
  const Capture capture = readCapture(test::tilesFixture());
  EXPECT_EQ(capture.frameNumber, 3);
  EXPECT_TRUE(capture.scene.pace.isSoftware);
  ASSERT_EQ(capture.scene.pace.frames.size(), 1);
  EXPECT_EQ(capture.scene.pace.frames[0].uploadBytes, (5 * 16) + (2 * 64) + 16);
  test::expectTiles(capture.picture);
}

TEST_F(Reader, KeepsTheApplicationsLabels) {
  const frame::Frame frame = read().scene.frame;
  std::vector<std::string> names;
  for (const size_t step : frame::passSteps(frame)) names.push_back(frame::passName(frame, step));
  EXPECT_THAT(names, IsSupersetOf({"advance", "two-faced", "samples (resolving)", "early tiles",
                                   "late <tiles>"}));
  EXPECT_EQ(frame.renderPipelines[{0}].name, "fixed");
  EXPECT_EQ(frame.renderPipelines[{2}].name, "fixed #2");
}

TEST_F(Reader, NamesAShaderAfterItsLabelWithNoFolders) {
  file.manifest["modules"][0]["label"] = "../../up\n";
  file.members[file.manifest["modules"][0]["code"]] = "fn f() {\n  oops();\n}";
  EXPECT_THAT(errorOf(file.bytes()), testing::StartsWith("_.._up .wgsl:2:3: error"));
}

TEST_F(Reader, TellsWhichTexturesFollowTheScreen) {
  EXPECT_TRUE(followsScreen(64, 16));
  EXPECT_TRUE(followsScreen(48, 12));
  EXPECT_TRUE(followsScreen(21, 6));
  EXPECT_FALSE(followsScreen(64, 64));
  EXPECT_THAT(read().scene.assumed, Not(Contains(Field(&Assumption::name, "new"))));
  EXPECT_FALSE(followsScreen(256, 64));
  EXPECT_THAT(read().scene.assumed, Contains(Field(&Assumption::name, "new")));
}

TEST_F(Reader, ChangesTheSampleCountOfWhatDrawsTheScene) {
  for (json& command : file.manifest["steps"][9]["commands"]) {
    if (command[0] == "draw") command = {"draw", 3, 2};
  }
  const frame::Frame four = read({.samples = 4}).scene.frame;
  const frame::Frame one = read({.samples = 1}).scene.frame;
  frame::validate(four);
  frame::validate(one);
  const auto& last = std::get<frame::RenderPass>(four.steps.back());
  EXPECT_EQ(frame::targetOf(four, last).samples, 4);
  EXPECT_EQ(last.colors[0].resolve->texture, four.output);
  for (const frame::Texture& texture : one.textures) EXPECT_EQ(texture.samples, 1);
}

TEST_F(Reader, SetsOverridesAndRefusesOtherSettings) {
  const frame::Frame frame = read({.uniforms = {{"green", {0.25}}}}).scene.frame;
  EXPECT_EQ(frame.renderPipelines[{0}].fragment->overrides.at("green"), 0.25);
  EXPECT_THAT(test::errorFrom([&] { read({.uniforms = {{"color", {1}}}}); }),
              HasSubstr("no override 'color'"));
  EXPECT_THAT(test::errorFrom([&] { read({.time = 1}); }), HasSubstr("--time does not apply"));
}

TEST_F(Reader, RefusesANewerVersion) {
  EXPECT_THAT(errorWith("/version", kVersion + 1), HasSubstr("newer than this Matiz"));
}

TEST_F(Reader, RefusesAFileCutAnywhere) {
  const std::string whole = readBytes(test::tilesFixture(), limits::kResourceBytes);
  for (size_t size = 2; size < whole.size(); size += 97) {
    EXPECT_THAT(errorOf(whole.substr(0, size)), HasSubstr("cut short")) << size;
  }
  EXPECT_THAT(errorOf(""), HasSubstr("not a capture"));
}

TEST_F(Reader, RefusesAMemberThatFailsItsChecksum) {
  file.members["data/3.bin"] = "twelve bytes";
  std::string bytes = file.bytes();
  ASSERT_NE(bytes.find("twelve bytes"), bytes.npos);
  bytes[bytes.find("twelve bytes")] = 'T';
  EXPECT_THAT(errorOf(bytes), HasSubstr("\"data/3.bin\" is damaged"));
}

TEST_F(Reader, RefusesPathsThatLeaveTheArchive) {
  EXPECT_THAT(errorWith("/modules/0/code", test::tilesFixture()), HasSubstr("has no member"));
  for (const char* name : {"../outside", "/outside", "data/../../outside", "..\\outside"}) {
    test::EditableCapture edited = file;
    edited.members[name] = "x";
    EXPECT_THAT(errorOf(edited.bytes()), HasSubstr("leads outside")) << name;
  }
}

TEST_F(Reader, RefusesWrongAndOversizedContents) {
  EXPECT_THAT(errorWith("/buffers/0/size", 64), HasSubstr("has 32 bytes, where 64 are needed"));
  EXPECT_THAT(errorWith("/textures/1/size/0", 2), HasSubstr("has 64 bytes, where 32 are needed"));
  EXPECT_THAT(errorWith("/textures/2/size", {16384, 16384, 2048}),
              HasSubstr("the limit is 2,048 MiB"));
  EXPECT_THAT(errorWith("/textures/2/size/0", 1 << 20), HasSubstr("textures[2].size is too large"));
  EXPECT_THAT(errorWith("/buffers/0/size", 4e9), HasSubstr("would take 3,815 MiB"));
  EXPECT_THAT(errorWith("/steps/10/offset", 4096), HasSubstr("too few"));
  file.members["capture.json"] = std::string(33 << 20, ' ');
  EXPECT_THAT(errorOf(file.bytes()), HasSubstr("is the most"));
}

TEST_F(Reader, RefusesResourcesThatAreTooLargeTogether) {
  for (int i = 0; i < 3; ++i) file.manifest["buffers"].push_back({{"size", 2e9}, {"label", "big"}});
  EXPECT_THAT(errorOf(file.bytes()), HasSubstr("with 'big', the textures and buffers would take "
                                               "5,723 MiB, and the limit is 4,096 MiB"));
}

TEST_F(Reader, RefusesADeepManifest) {
  file.members["capture.json"] = std::string(300, '[');
  EXPECT_THAT(errorOf(file.bytes()), HasSubstr("nested too deeply; the limit is 256 levels"));
}

/// A ZIP64 archive that is only a directory, whose members claim `size` bytes in `packed`.
std::string directoryOf(uint64_t members, uint32_t size, uint32_t packed) {
  std::string bytes(packed, ' ');
  const auto put = [&](uint64_t value, size_t width) {
    bytes.append(reinterpret_cast<const char*>(&value), width);
  };
  for (uint64_t i = 0; i < members; ++i) {
    const std::string name = std::to_string(i);
    bytes.append("PK\1\2").append(16, '\0');
    put(packed, 4);
    put(size, 4);
    put(name.size(), 2);
    bytes.append(16, '\0').append(name);
  }
  const uint64_t end = bytes.size();
  bytes += "PK\6\6";
  put(44, 8);
  bytes.append(12, '\0');
  for (const uint64_t field : {members, members, end - packed, uint64_t{packed}}) put(field, 8);
  bytes.append("PK\6\7").append(4, '\0');
  put(end, 8);
  put(1, 4);
  return bytes.append("PK\5\6").append(4, '\0').append(12, '\xFF').append(2, '\0');
}

TEST_F(Reader, RefusesAnArchiveThatHoldsTooMuch) {
  EXPECT_THAT(errorOf(directoryOf(65536, 0, 0)), HasSubstr("more than 65,535 members"));
  EXPECT_THAT(errorOf(directoryOf(5, 1 << 30, 1 << 20)),
              HasSubstr("inflated, it would take 5,120 MiB, and the limit is 4,096 MiB"));
}

TEST_F(Reader, RefusesTooManyDraws) {
  json& bundles = file.manifest["bundles"];
  json command(1000, bundles.size());
  command[0] = "executeBundles";
  bundles.push_back({{"commands", json(501, json::array({"draw", 3}))}});
  file.manifest["steps"].push_back({{"kind", "render"}, {"commands", json::array({command})}});
  EXPECT_THAT(errorOf(file.bytes()), HasSubstr("more than 500,000 draws and dispatches"));
}

TEST_F(Reader, NamesWhatItCannotReplay) {
  EXPECT_THAT(errorWith("/steps/5/commands/0/0", "setImmediates"),
              HasSubstr("steps[5].commands[0] calls setImmediates()"));
  EXPECT_THAT(errorWith("/steps/5/commands/1/1", 99), HasSubstr("99, out of range"));
}

/// Whatever stands in any place of the manifest, the result is a valid frame or an input error.
TEST_F(Reader, SurvivesAnyOneWrongValue) {
  const json kWrong[] = {nullptr, -1, 0, 5, 4294967295U, "text", json::array()};
  const json places = file.manifest.flatten();
  size_t index = 0;
  size_t refused = 0;
  for (const auto& place : places.items()) {
    if (++index % 3 != 0) continue;
    const std::string error = errorWith(place.key().c_str(), kWrong[index % std::size(kWrong)]);
    EXPECT_TRUE(error.empty() || error.starts_with("error: cannot read")) << place.key() << error;
    refused += error.empty() ? 0 : 1;
  }
  EXPECT_GT(refused, places.size() / 9);
}

}  // namespace
}  // namespace matiz::scene::capture
