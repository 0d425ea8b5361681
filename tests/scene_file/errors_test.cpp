#include "support/errors.hpp"

#include "scene/parse.hpp"
#include "scene_file/folder.hpp"

namespace matiz::scene::file {
namespace {

using testing::HasSubstr;

class Errors : public testing::Test, protected SceneFolder {
 protected:
  /// The error must be where `marked` has a `^`, which is no part of the file.
  void expectError(std::string marked, const std::string& message, const Host& host = {}) const {
    const size_t at = marked.find('^');
    const size_t line = 2 + std::count(marked.data(), marked.data() + at, '\n');
    const size_t column = at - marked.rfind('\n', at);
    marked.erase(at, 1);
    const std::string error = test::errorFrom([&] { load(marked, host); });
    EXPECT_THAT(error, HasSubstr(fmt::format("scene.toml:{}:{}: error: ", line, column))) << marked;
    EXPECT_THAT(error, HasSubstr(message));
  }

  const std::string fill = "[[pass]]\nshader = 'fill.frag'\n";
  const std::string copy = "[[pass]]\nshader = 'copy.frag'\n";
};

TEST_F(Errors, ShowTheLineWithACaret) {
  EXPECT_THAT(test::errorFrom([&] { load("[[pass]]\n  shdaer = 'fill.frag'"); }),
              HasSubstr("scene.toml:3:3: error: unknown key 'shdaer'; did you mean 'shader'?\n"
                        "  shdaer = 'fill.frag'\n  ^"));
}

TEST_F(Errors, Version) {
  const auto errorOf = [&](const std::string& text) {
    return test::errorFrom([&] { SceneFile(folder.write("scene.toml", text), {}); });
  };
  EXPECT_THAT(errorOf(fill), HasSubstr("1:1: error: a scene file starts with 'version = 1'"));
  EXPECT_THAT(errorOf("new_key = 1\nversion = 2"),
              HasSubstr("2:11: error: this file is of version 2"));
}

TEST_F(Errors, SyntaxAndValues) {
  expectError("time = ^?", "bad TOML");
  expectError("^" + std::string(1000, '.'), "nested too deeply");
  expectError("size = [8, ^0]\n" + fill, "a whole number from 1 to 16384");
  expectError("time = ^nan\n" + fill, "'time' takes a number");
  expectError(fill + "cull = ^'bakc'", "did you mean 'back'?");
  expectError(fill + "format = ^'rgba16flaot'", "did you mean 'rgba16float'?");
  expectError(fill + "samples = ^2", "1 or 4");
  expectError(fill + "^dispatch = 4", "is a render pass, which takes no 'dispatch'");
  expectError(fill + "[[pass]]\nshader = ^'fill.frag'", "two passes are called 'fill'");
}

TEST_F(Errors, Limits) {
  expectError("^'#,'" + std::string(1000, '.'), "nested too deeply");
  expectError("warm_up = ^10001\n" + fill, "a whole number from 0 to 10000");
  expectError(fill + "scale = ^8.5", "a number up to 8");
  expectError(
      "textures.^t = { size = [16384, 16384], format = 'rgba32float' }\n" + fill + "targets = 't'",
      "'t' would take 4,096 MiB, and the limit is 2,048 MiB");

  std::string passes;
  for (int i = 0; i < 1024; ++i) passes += "{},";
  expectError("pass = [" + passes + "^{}]", "more than 1,024 passes");

  std::string patterns;
  for (int i = 1; i <= 8; ++i) {
    patterns += fmt::format(
        "textures.{0}t{1} = {{ pattern = 'noise', size = [16384, 16384], format = 'rg32float' }}\n",
        i == 8 ? "^" : "", i);
  }
  for (int i = 1; i <= 8; ++i)
    patterns += fmt::format("{0}name = 'p{1}'\nbind.source = 't{1}'\n", copy, i);
  expectError(patterns, "with 't8', the textures and buffers would take 16,385 MiB");

  EXPECT_THAT(test::errorFrom([&] { load(std::string(16 << 20, ' ')); }),
              HasSubstr("scene.toml' is larger than 16 MiB"));
}

TEST_F(Errors, AdjustmentsOfWhatIsNotThere) {
  expectError(fill + "[[adjust]]\nkind = 'vertex-cache'\npass = ^'fil'",
              "no pass 'fil'; did you mean 'fill'?");
  expectError(fill + "[[adjust]]\nkind = 'format'\nformat = 'r8unorm'\ntexture = ^'fil'",
              "no texture 'fil'; did you mean 'fill'?");
}

TEST_F(Errors, MissingFiles) {
  expectError("[[pass]]\nshader = ^'fil.frag'", "did you mean 'fill.frag'?");
  expectError(copy + "bind.source = ^'wood.png'", "there is no file");
  expectError(fill + "meshes = [^'bunny.obj']", "there is no file");
  expectError("include = ^'lib'\n" + fill, "there is no folder");
}

TEST_F(Errors, UnknownNames) {
  expectError(fill + copy + "bind.source = ^'fil'", "no texture 'fil'; did you mean 'fill'?");
  expectError(fill + copy + "bind.^sorce = 'fill'", "did you mean 'source'?");
  expectError(fill + "uniforms.^tnit = 1", "did you mean 'tint'?");
  expectError("uniforms.^tnit = 1\n" + fill,
              "no pass declares a uniform 'tnit'; did you mean 'tint'?");
  expectError("cameras.sun = {}\n" + fill + "camera = ^'sum'", "did you mean 'sun'?");
  expectError("meshes.ball = 'sphere'\n" + fill + "meshes = ^'bal'", "did you mean 'ball'?");
  expectError(fill + "entry = ^'maine'", "has no entry point 'maine'");
  expectError("output = ^'fil'\n" + fill, "did you mean 'fill'?");
  options.view = "strete";
  EXPECT_THAT(test::errorFrom([&] { load("views.street = {}\n" + fill); }),
              HasSubstr("did you mean 'street'?"));
}

TEST_F(Errors, Order) {
  expectError(copy + "name = 'a'\nbind.source = ^'copy'\n" + copy + "bind.source = 'a'",
              "the passes form a cycle: 'a' reads 'copy', which reads 'a'");
  expectError(copy + "bind.source = ^'fill'\n" + fill, "which comes later");
  expectError(copy + "bind.source = ^'copy'", "previous = true");
  expectError("textures.t = {}\n" + copy + "bind.source = ^'t'", "no pass writes 't'");
  expectError(fill + "store = 'discard'\n" + copy + "bind.source = ^'fill'", "discards 'fill'");
}

TEST_F(Errors, WrongTypesAndIndices) {
  fragment("lit.frag", "uniform highp sampler2DShadow map; uniform float weights[2];",
           "color = vec4(texture(map, vec3(weights[1])));");
  const std::string lit = "[[pass]]\nshader = 'lit.frag'\n";
  expectError(fill + lit + "bind.map = ^'fill'", "reads depth texels, but is given 'fill'");
  expectError("buffers.b.count = 4\n" + copy + "bind.source = ^'b'", "'b' is a buffer");
  expectError(fill + "uniforms.tint = ^[1, 2]", "takes 4 values, not 2");
  expectError(lit + "uniforms.^'weights[2]' = 1", "weights");
  expectError(fill + "targets = ['a', ^'b']", "the shader has 1 colour output");
  expectError("textures = { a.scale = 1, z.size = [2, 2] }\n" + fill +
                  "targets = 'a'\ndepth.texture = ^'z'",
              "'z' is 2x2");
}

TEST_F(Errors, FormatsThatCannotBeFilteredOrMultisampled) {
  const std::string wide = fill + "format = 'rgba32float'\n";
  expectError(wide + copy + "bind.source = { from = ^'fill', filter = 'linear' }",
              "this device cannot filter", {.filtersFloat32 = false});
  expectError(
      fill + "depth.texture = 'z'\n" + copy + "bind.source = { from = ^'z', filter = 'linear' }",
      "no device can filter");
  expectError(wide + "samples = 4\ntargets = ^'hdr'", "cannot be multisampled");
  expectError(fill + "samples = 4\ndepth.texture = 'z'\n" + copy + "bind.source = ^'z'",
              "depth cannot be resolved");
}

TEST_F(Errors, InACommonFileKeepTheirOwnPlace) {
  folder.write("common.glsl", "\nconst int n = missing;");
  EXPECT_THAT(test::errorFrom([&] { load("common = 'common.glsl'\n" + fill); }),
              HasSubstr("common.glsl:2:15: error"));
}

}  // namespace
}  // namespace matiz::scene::file
