// The user's shaders on a model. An orthographic camera at z = 5 sees -2 to 2 on a 4x4 target, so
// the square from -1 to 1 covers its middle, and pixel (1, 1) is at (-0.5, 0.5).

#include "scene/mesh/draws.hpp"

#include "mesh/drawing_test.hpp"
#include "scene/inputs.hpp"
#include "scene/parse.hpp"

namespace matiz::scene::mesh {
namespace {

class Draws : public DrawingTest {
 protected:
  static std::string es300(const std::string& body) {
    return "#version 300 es\nprecision highp float;\n" + body;
  }

  /// Shows `value`, which may use `declarations` in the vertex stage.
  Scene withVertexStage(const std::string& declarations, const std::string& value,
                        const std::string& matrix = "uniform mat4 u_mvp;",
                        const std::string& product = "u_mvp") {
    folder.write("a.vert", es300(matrix + declarations +
                                 "in vec3 position; out vec4 v;\nvoid main() { v = " + value +
                                 "; gl_Position = " + product + " * vec4(position, 1); }"));
    return withFragmentStage("in vec4 v;", "v");
  }

  Scene withFragmentStage(const std::string& declarations, const std::string& color) {
    options.mesh = folder.write("a.glb", gltf.glb());
    const std::string source =
        es300(declarations + "out vec4 result; void main() { result = " + color + "; }");
    return loadScene(std::vector{folder.write("a.frag", source)}, options);
  }
};

TEST_P(Draws, PositionIsTheFilesOwn) {
  gltf.root["nodes"][0].update({{"translation", {1, 0, 0}}, {"scale", {1, 2, 1}}});
  const frame::Image image = render(withVertexStage("", "vec4(position, 1)").frame);
  EXPECT_THAT(image.at(2, 0), areNear({-0.5, 0.75, 0, 1}));
  EXPECT_THAT(image.at(1, 0), areNear({0, 0, 0, 0}));
}

TEST_P(Draws, EachInstanceHasItsMatrices) {
  gltf.root["nodes"][0].update({{"translation", {-1, 0, 1}}, {"scale", {1, 2, 4}}});
  addNode({{"mesh", 0}, {"translation", {1, 0, 0}}});
  const Scene scene = withVertexStage(
      "uniform mat4 modelMatrix; uniform mat3 normalMatrix; uniform vec3 cameraPosition;",
      "vec4(modelMatrix[3].x, modelViewMatrix[3].z, normalMatrix[2].z, cameraPosition.z)",
      "uniform mat4 projectionMatrix, modelViewMatrix;", "projectionMatrix * modelViewMatrix");
  const frame::Image image = render(scene.frame);
  EXPECT_THAT(image.at(1, 1), areNear({-1, -4, 0.25, 5}));
  EXPECT_THAT(image.at(2, 1), areNear({1, -5, 1, 5}));
  EXPECT_THAT(assumedNames(scene), ElementsAre("camera"));
}

TEST_P(Draws, AMissingMatrixIsFoldedIntoTheNext) {
  gltf.root["nodes"][0]["translation"] = {1, 0, 0};
  for (const std::string name : {"uProjection", "viewProj", "u_matrix"}) {
    const Scene scene =
        withVertexStage("", "vec4(position, 1)", "uniform mat4 " + name + ";", name);
    EXPECT_THAT(render(scene.frame).at(3, 1), areNear({0.5, 0.5, 0, 1})) << name;
  }
}

TEST_P(Draws, GivenUniformsAndOtherGuessesKeepTheirValues) {
  options.uniforms.push_back(parseUniformSetting("cameraPosition=1,2,3"));
  const Scene scene = withFragmentStage("uniform vec3 cameraPosition; uniform int steps;",
                                        "vec4(cameraPosition, steps)");
  EXPECT_THAT(render(scene.frame).at(1, 1), areNear({1, 2, 3, 8}));
  EXPECT_THAT(render(scene.otherGuesses.at(0).makeFrame()).at(1, 1), areNear({1, 2, 3, 32}));
}

TEST_P(Draws, AttributesAreMatchedByMeaning) {
  gltf.primitive()["attributes"]["TEXCOORD_0"] =
      gltf.addAccessor<float>({0, 1, 1, 1, 1, 0, 0, 0}, Gltf::kFloat, 2);
  gltf.primitive()["attributes"]["_HEAT"] = gltf.addAccessor<float>({7, 7, 7, 7}, Gltf::kFloat, 1);
  const auto shown = [&](const std::string& declarations, const std::string& value) {
    return render(withVertexStage(declarations, value).frame).at(1, 1);
  };
  // GL counts v from the bottom.
  EXPECT_THAT(shown("in vec2 aTexCoord; in vec3 a_normal; in int heat;",
                    "vec4(aTexCoord, a_normal.z, heat)"),
              areNear({0.25, 0.75, 1, 7}));
  EXPECT_THAT(shown("in vec4 tangent;", "tangent"), areNear({1, 0, 0, 1}));
  EXPECT_THAT(shown("in vec3 binormal; in vec4 color;", "vec4(binormal, color.g)"),
              areNear({0, 1, 0, 1}));
  EXPECT_THAT(assumedNames(withVertexStage("in vec4 color;", "color")),
              testing::Contains("attribute color"));
}

TEST_P(Draws, ASuppliedVertexStageFeedsVaryings) {
  gltf.root["nodes"][0]["translation"] = {0, 0, 2};
  const auto shown = [&](const std::string& declarations, const std::string& color) {
    return render(withFragmentStage(declarations, color).frame).at(1, 1);
  };
  EXPECT_THAT(shown("in vec3 vWorldPosition; in vec3 vNormal;", "vec4(vWorldPosition, vNormal.z)"),
              areNear({-0.5, 0.5, 2, 1}));
  EXPECT_THAT(shown("in vec3 vViewPosition;", "vec4(vViewPosition, gl_FragCoord.z)"),
              areNear({0.5, -0.5, 3, 0.25}));
  EXPECT_THAT(shown("in vec2 vUv;", "vUv.xyxy"), areNear({0.25, 0.75, 0.25, 0.75}));
}

TEST_P(Draws, NearerSurfacesWinAndMirroredOnesKeepTheirFront) {
  options.cull = frame::Cull::Back;
  gltf.root["nodes"][0].update({{"translation", {0, 0, 1}}, {"scale", {-1, 1, 1}}});
  addNode({{"mesh", 0}});
  const Scene scene = withFragmentStage("in vec3 worldPos;", "vec4(worldPos, gl_FrontFacing)");
  EXPECT_THAT(render(scene.frame).at(1, 1), areNear({-0.5, 0.5, 1, 1}));
}

TEST_P(Draws, SeveralCamerasAreViews) {
  addNode({{"camera", 0}, {"name", "far"}, {"translation", {0, 0, 7}}});
  const auto load = [&] { return withFragmentStage("uniform vec3 eyePos;", "eyePos.zzzz"); };
  const Scene scene = load();
  ASSERT_EQ(scene.views.size(), 2);
  EXPECT_EQ(render(scene.views[1].makeFrame()).at(1, 1)[0], 7);
  options.view = "far";
  EXPECT_EQ(render(load().frame).at(1, 1)[0], 7);
  options.view = "fat";
  EXPECT_THAT(test::errorFrom(load), HasSubstr("has no camera 'fat'"));
}

TEST_P(Draws, AShadowMapNeedsNoFragmentStage) {
  const Model model = read();
  auto module = std::make_shared<ir::Module>();
  addMeshVertex(*module);
  frame::Frame frame;
  frame.output = frame.textures.add(
      {.name = "shadow", .format = ir::TextureFormat::Depth32Float, .size = {4, 4}});
  const Inputs inputs(frame, module, {}, {4, 4}, {});
  frame::RenderPass pass{.name = "shadow", .depth = {{{frame.output}}}};
  const frame::RenderPipeline pipeline{
      .vertex = {module}, .depthStencil = {.compare = frame::Compare::Less, .write = true}};
  addDraws(frame, pass, model, pipeline, inputs.bindings())
      .placement.aim(frame, model.cameras.at(0), 1);
  frame.steps.emplace_back(pass);
  const frame::Image depth = render(frame);
  EXPECT_FLOAT_EQ(depth.at(1, 1)[0], 0.5);
  EXPECT_EQ(depth.at(0, 0)[0], 1);
}

MATIZ_ON_EACH_BACKEND(Draws);

}  // namespace
}  // namespace matiz::scene::mesh
