#include <cmath>

#include "mesh/mesh_test.hpp"

namespace matiz::scene::mesh {
namespace {

using Cameras = MeshTest;
using ir::Coordinates;

Vector project(const Matrix& matrix, const Vector& point) {
  const auto row = [&](size_t r) {
    return (matrix[r] * point[0]) + (matrix[4 + r] * point[1]) + (matrix[8 + r] * point[2]) +
           matrix[12 + r];
  };
  return {row(0) / row(3), row(1) / row(3), row(2) / row(3)};
}

TEST_F(Cameras, ClipDepthFollowsTheCoordinates) {
  // From +x, the world's -z is to the right.
  Camera camera{.position = {5, 0, 0}, .fieldOfView = 90, .near = 1, .far = 9};
  const Matrix webGpu = viewProjectionMatrix(camera, 2, Coordinates::WebGpu);
  EXPECT_THAT(project(webGpu, {4, 1, -2}), areNear({1, 1, 0}));
  EXPECT_THAT(project(webGpu, {-4, 0, 0}), areNear({0, 0, 1}));
  EXPECT_THAT(project(viewProjectionMatrix(camera, 2, Coordinates::Gl), {4, 1, -2}),
              areNear({1, 1, -1}));
  camera.height = 4;
  EXPECT_THAT(project(viewProjectionMatrix(camera, 2, Coordinates::WebGpu), {0, 1, -4}),
              areNear({1, 0.5, 0.5}));
}

TEST_F(Cameras, SayWhatIsWrongWithThem) {
  EXPECT_EQ(faultOf({}), std::nullopt);
  EXPECT_THAT(faultOf({.position = {0, 0, 0}}).value_or(""), HasSubstr("must differ"));
  EXPECT_THAT(faultOf({.position = {0, 3, 0}}).value_or(""), HasSubstr("up direction"));
  EXPECT_THAT(faultOf({.near = 0}).value_or(""), HasSubstr("near plane"));
}

TEST_F(Cameras, FramingFitsTheModelClosely) {
  const Model sphere = readModel("sphere");
  const std::vector<double> positions = valuesOf(sphere.primitives[0], kPosition);
  for (const double aspect : {0.5, 2.0}) {
    const Camera camera = framingCamera(sphere, aspect);
    EXPECT_THAT(camera.position, testing::Each(testing::Gt(0)));
    const Matrix matrix = viewProjectionMatrix(camera, aspect, Coordinates::Gl);
    double reach = 0;
    for (size_t i = 0; i < positions.size(); i += 3) {
      const auto [x, y, z] = project(matrix, {positions[i], positions[i + 1], positions[i + 2]});
      reach = std::max({reach, std::abs(x), std::abs(y)});
      ASSERT_LT(std::abs(z), 1);
    }
    EXPECT_NEAR(reach, 1 / 1.05, 1e-6);
  }
}

TEST_F(Cameras, AFlatModelIsSeenFromItsFront) {
  const Camera camera = framingCamera(read("a.obj", "v -1 0 -1\nv 1 0 -1\nv 0 0 1\nf 1 2 3\n"), 1);
  EXPECT_EQ(faultOf(camera), std::nullopt);
  EXPECT_THAT(camera.position, ElementsAre(0, testing::Lt(0), 0));
}

TEST_F(Cameras, TheModelsOwnIsUsedWhereItShowsIt) {
  Model model = read();
  model.cameras = {{.name = "away", .position = {0, 0, 3}, .target = {0, 0, 4}},
                   {.name = "behind", .position = {0, 0, -3}},
                   {.name = "short", .position = {0, 0, 3}, .far = 2},
                   {.name = "speck", .position = {0, 0, 90}}};
  EXPECT_EQ(defaultCamera(model, 1).name, "");
  model.cameras.push_back({.name = "good", .position = {0, 0, 3}});
  EXPECT_EQ(defaultCamera(model, 1).name, "good");
}

}  // namespace
}  // namespace matiz::scene::mesh
