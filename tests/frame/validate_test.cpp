#include "frame/validate.hpp"

#include <gmock/gmock.h>

#include "support/errors.hpp"
#include "support/frames/sketch.hpp"

namespace matiz::frame {
namespace {

using enum ir::TextureFormat;
using test::Sketch;

/// A valid textured, indexed draw, which each case breaks in one way.
struct Scene : Sketch {
  Scene() : Sketch({4, 4}) {
    pass().name = "main";
    addDraw(R"(uniform sampler2D image; uniform vec4 tint; in vec2 uv; out vec4 color;
               void main() { color = texture(image, uv) * tint; })",
            R"(layout(location = 0) in vec2 corner; out vec2 uv;
               void main() { uv = corner; gl_Position = vec4(corner, 0, 1); })");
    bindUniforms(addBuffer<float>({1, 1, 1, 1}));
    bindTexture("image", {pictureId});
    feed(0, {.components = 2}, addBuffer<float>({0, 0, 1, 0, 0, 1}));
    index({0, 1, 2});
  }

  void index(const std::vector<uint16_t>& values) {
    draw().indices = Indices{{addBuffer(values)}, IndexFormat::Uint16};
  }
  Texture& picture() { return frame.textures[pictureId]; }
  Texture& output() { return frame.textures[frame.output]; }
  VertexFormat& attribute() { return pipeline().vertexLayouts[0].attributes[0].format; }

  TextureId pictureId = addTexture(RGBA8Unorm, {2, 2}, {});
};

std::string errorAfter(const std::function<void(Scene&)>& change) {
  Scene scene;
  change(scene);
  return test::errorFrom([&] { validate(scene.frame); });
}

void expectError(const std::string& part, const std::function<void(Scene&)>& change) {
  EXPECT_THAT(errorAfter(change), testing::HasSubstr(part));
}

TEST(Validate, TakesASoundFrameWhateverItLeavesUnused) {
  EXPECT_EQ(errorAfter([](Scene& s) { s.frame.textures.add({.size = {0, 0}}); }), "");
}

TEST(Validate, FindsIdsThatNameNothing) {
  expectError("in 'main': a draw has no pipeline", [](Scene& s) { s.draw().pipeline = {}; });
  expectError("names a buffer", [](Scene& s) { s.draw().vertexBuffers[0].buffer = {99}; });
  expectError("names a texture", [](Scene& s) { s.pass().colors[0].view = {}; });
  expectError("names a sampler", [](Scene& s) { s.draw().bindings[2].resource = SamplerId{}; });
  expectError("needs a vertex entry point", [](Scene& s) { s.pipeline().vertex.entryIndex = 9; });
  expectError("no override 'n'", [](Scene& s) { s.pipeline().vertex.overrides["n"] = 1; });
}

TEST(Validate, ChecksSizesAndContents) {
  expectError("takes 24 bytes, but is given 16", [](Scene& s) { s.picture().size.width = 3; });
  expectError("has 3 mip levels", [](Scene& s) { s.picture().levels = 3; });
  expectError("each side must be", [](Scene& s) { s.output().size.width = 0; });
  expectError("six square faces", [](Scene& s) { s.picture().dimension = ir::Dimension::Cube; });
  expectError("its contents have 16", [](Scene& s) { s.frame.buffers[{0}].size = 32; });
}

TEST(Validate, ChecksAttachments) {
  expectError("needs an attachment", [](Scene& s) { s.pass().colors.clear(); });
  expectError("is 2x2, but the first is 4x4",
              [](Scene& s) { s.pass().colors.push_back({{s.pictureId}}); });
  expectError("attached twice", [](Scene& s) { s.pass().colors.push_back({{s.frame.output}}); });
  expectError("cannot be a colour", [](Scene& s) { s.output().format = Depth32Float; });
  expectError("cannot be a depth",
              [](Scene& s) { s.pass().depth = DepthAttachment{{s.addTarget("z", R32Float)}}; });
  expectError("sample count of 4, not 1", [](Scene& s) {
    s.pass().depth = DepthAttachment{{s.addTarget("z", Depth32Float, 4)}};
  });
  expectError("must be multisampled", [](Scene& s) {
    s.pass().colors[0].resolve = TextureView{s.addTarget("r", RGBA16Float)};
  });
  expectError("cannot fill 'output' of format r32uint",
              [](Scene& s) { s.output().format = R32Uint; });
  expectError("scissor", [](Scene& s) { s.draw().scissor = Rect{1, 0, 4, 4}; });
}

TEST(Validate, ChecksBindingsAgainstTheShaders) {
  expectError("nothing is bound to 'image'",
              [](Scene& s) { s.draw().bindings[1].point.group = 1; });
  expectError("must be given a texture",
              [](Scene& s) { s.draw().bindings[1].resource = SamplerId{0}; });
  expectError("'image' is a 2D texture",
              [](Scene& s) { s.picture().dimension = ir::Dimension::D3; });
  expectError("reads f32 texels", [](Scene& s) { s.picture().format = RGBA8Uint; });
  expectError("does not compare", [](Scene& s) { s.sampler().compare = Compare::Less; });
  expectError("needs 16 bytes, but is given 8",
              [](Scene& s) { s.draw().bindings[0].resource = BufferRange{{0}, 8}; });
}

TEST(Validate, RefusesToReadOnlyTheLevelThatIsDrawnTo) {
  expectError("both read and drawn to",
              [](Scene& s) { s.draw().bindings[1].resource = TextureView{s.frame.output}; });
  EXPECT_EQ(errorAfter([](Scene& s) {
              s.output().levels = 2;
              s.draw().bindings[1].resource = TextureView{s.frame.output, 1};
            }),
            "");
}

TEST(Validate, ChecksWhatPassesBetweenStages) {
  expectError("no vertex attribute feeds 'corner'",
              [](Scene& s) { s.pipeline().vertexLayouts.clear(); });
  expectError("another kind of number",
              [](Scene& s) { s.attribute().encoding = ir::Encoding::Uint; });
  expectError("WebGPU lacks", [](Scene& s) { s.attribute() = {ir::Encoding::Unorm, 1, 3}; });
  const auto withVertex = [](const char* text) {
    return [text](Scene& s) {
      Sketch other({1, 1});
      other.addDraw("void main() {}", text);
      s.pipeline().vertex = other.pipeline().vertex;
    };
  };
  expectError("which the vertex stage lacks", withVertex("void main() { gl_Position = vec4(0); }"));
  expectError("in the vertex stage",
              withVertex("out float uv; void main() { uv = 1.; gl_Position = vec4(0); }"));
}

TEST(Validate, KeepsDrawsInsideTheirBuffers) {
  expectError("needs 4 indices", [](Scene& s) { s.draw().count = 4; });
  expectError("reads vertex 3, past the end", [](Scene& s) { s.index({0, 3, 1}); });
  expectError("reads vertex -1", [](Scene& s) { s.draw().indices->baseVertex = -1; });
  expectError("reads vertex 65535", [](Scene& s) { s.index({0, 0xFFFF, 1}); });
  EXPECT_EQ(errorAfter([](Scene& s) {
              s.index({0, 0xFFFF, 1});
              s.pipeline().topology = Topology::TriangleStrip;
            }),
            "");
  expectError("reads instance 3", [](Scene& s) {
    s.pipeline().vertexLayouts[0].perInstance = true;
    s.draw().instanceCount = 4;
  });
}

TEST(Validate, KeepsCopiesInsideTheirResources) {
  expectError("in step 2: buffer 'data' has 16 bytes",
              [](Scene& s) { s.frame.steps.emplace_back(BufferCopy{{{1}}, {0}}); });
  expectError("multiples of 4", [](Scene& s) {
    s.frame.steps.emplace_back(BufferWrite{{0}, 2, test::bytesOf<float>({1})});
  });
  expectError("past the edge", [](Scene& s) {
    s.frame.steps.emplace_back(TextureCopy{{s.pictureId}, {s.frame.output}, {3, 1}});
  });
}

}  // namespace
}  // namespace matiz::frame
