// OBJ, PLY, STL and the generated shapes.

#include <cmath>
#include <numbers>

#include "mesh/mesh_test.hpp"

namespace matiz::scene::mesh {
namespace {

using Formats = MeshTest;

const std::string kObjSquare = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";

/// The sum of the triangles' areas as seen along z, whichever way they turn.
double coveredArea(const Primitive& primitive) {
  const std::vector<double> p = valuesOf(primitive, kPosition);
  double area = 0;
  for (uint32_t t = 0; t < primitive.triangleCount(); ++t) {
    const auto [a, b, c] = primitive.triangle(t);
    const auto side = [&, a = a](size_t to, size_t axis) {
      return p[(3 * to) + axis] - p[(size_t{3} * a) + axis];
    };
    area += std::abs((side(b, 0) * side(c, 1)) - (side(b, 1) * side(c, 0))) / 2;
  }
  return area;
}

TEST_F(Formats, ObjKeepsItsIndicesAndOrder) {
  const Primitive primitive = read("a.obj", kObjSquare + "f 3 4 1\nf -4 -3 -2").primitives.at(0);
  EXPECT_THAT(indicesOf(primitive), ElementsAre(2, 3, 0, 0, 1, 2));
  EXPECT_THAT(valuesOf(primitive, kPosition), areNear({0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}));
  EXPECT_EQ(primitive.find(kColor), nullptr);
}

TEST_F(Formats, ObjSplitsOnlyVerticesWhoseCornersDiffer) {
  const Primitive primitive =
      read("a.obj", kObjSquare + "vt 0 0\nvt 0.5 0.25\nf 1/1 2/1 3/1\nf 1/2 3/1 4/1\n")
          .primitives.at(0);
  EXPECT_THAT(indicesOf(primitive), ElementsAre(0, 2, 3, 1, 3, 4));
  EXPECT_THAT(valuesOf(primitive, kUv), areNear({0, 1, 0.5, 0.75, 0, 1, 0, 1, 0, 1}));
}

TEST_F(Formats, ObjHasMaterialsLinesAndPoints) {
  folder.write("a.mtl", "newmtl red\nKd 1 0 0\nmap_Kd .\\maps\\red.png\n");
  const Model model =
      read("a.obj", "mtllib a.mtl\n" + kObjSquare + "usemtl red\nf 1 2 3 4\nl 1 2 3\np 4\n");
  ASSERT_EQ(model.primitives.size(), 3);
  EXPECT_THAT(indicesOf(model.primitives[0]), ElementsAre(0, 1, 2, 0, 2, 3));
  EXPECT_THAT(model.materials.at(model.primitives[0].material).baseColor, areNear({1, 0, 0, 1}));
  EXPECT_EQ(model.images.at(0).name, folder.path("maps/red.png"));
  EXPECT_THAT(indicesOf(model.primitives[1]), ElementsAre(0, 1, 1, 2));
  EXPECT_EQ(model.primitives[2].topology, frame::Topology::Points);

  EXPECT_THAT(read("b.obj", "mtllib gone.mtl\n" + kObjSquare + "f 1 2 3\n").leftOut,
              ElementsAre(HasSubstr("gone.mtl")));
}

TEST_F(Formats, PolygonsMayBeConcaveOrLong) {
  // An L of three unit squares. A fan about the first corner would cover four.
  const Model ell =
      read("a.obj", "v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2 3 4 5 6\n");
  EXPECT_DOUBLE_EQ(coveredArea(ell.primitives.at(0)), 3);

  std::string circle;
  std::string face = "f";
  for (int i = 1; i <= 300; ++i) {
    const double angle = std::numbers::pi * i / 150;
    circle +=
        "v " + std::to_string(std::cos(angle)) + " " + std::to_string(std::sin(angle)) + " 0\n";
    face += " " + std::to_string(i);
  }
  EXPECT_NEAR(coveredArea(read("a.obj", circle + face).primitives.at(0)), std::numbers::pi, 1e-3);
}

TEST_F(Formats, NormalsAreWeightedByAngle) {
  // Three faces of a cube meet at the origin, and one of them has two triangles there.
  const Primitive corner =
      read("a.obj",
           "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nv 1 1 0\nf 1 2 5\nf 1 5 3\nf 1 3 4\nf 1 4 2\n")
          .primitives.at(0);
  const std::vector<double> normals = valuesOf(corner, kNormal);
  const double third = std::numbers::inv_sqrt3;
  EXPECT_THAT(std::vector(normals.begin(), normals.begin() + 3), areNear({third, third, third}));
  EXPECT_TRUE(corner.isFaceted);
}

std::string plyHeader(const std::string& format, int faces = 1) {
  return "ply\r\nformat " + format +
         " 1.0\ncomment element of surprise\nelement vertex 3\n"
         "property short x\nproperty short y\nproperty short z\nproperty uchar red\nproperty uchar "
         "green\n"
         "property uchar blue\nelement face " +
         std::to_string(faces) + "\nproperty list uchar uchar vertex_indices\nend_header\n";
}
const std::string kPlyVertices = "0 0 0 255 0 0\n1 0 0 0 255 0\n0 258 0 0 0 255\n";

TEST_F(Formats, PlyReadsTextAndBothByteOrders) {
  const std::string little = bytesOf<uint8_t>({0,   0, 0, 0, 0, 0, 255, 0, 0, 1, 0,   0, 0, 0, 0, 0,
                                               255, 0, 0, 0, 2, 1, 0,   0, 0, 0, 255, 3, 1, 2, 0});
  const std::string big = bytesOf<uint8_t>({0,   0, 0, 0, 0, 0, 255, 0, 0, 0, 1,   0, 0, 0, 0, 0,
                                            255, 0, 0, 0, 1, 2, 0,   0, 0, 0, 255, 3, 1, 2, 0});
  for (const std::string& file :
       {plyHeader("ascii") + kPlyVertices + "3 1 2 0\n", plyHeader("binary_little_endian") + little,
        plyHeader("binary_big_endian") + big}) {
    const Primitive primitive = read("a.ply", file).primitives.at(0);
    EXPECT_THAT(indicesOf(primitive), ElementsAre(1, 2, 0));
    EXPECT_THAT(valuesOf(primitive, kPosition), areNear({0, 0, 0, 1, 0, 0, 0, 258, 0}));
    EXPECT_THAT(valuesOf(primitive, kColor), areNear({1, 0, 0, 0, 1, 0, 0, 0, 1}));
  }
  EXPECT_EQ(read("a.ply", plyHeader("ascii", 0) + kPlyVertices).primitives.at(0).topology,
            frame::Topology::Points);
}

const std::string kTextStl =
    "solid vertex\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 0 +1 0\nvertex 1e1 0 "
    "0\nendloop\nendfacet\nendsolid\n";
const std::string kBinaryStl = "solid" + std::string(75, ' ') + bytesOf<uint32_t>({1}) +
                               bytesOf<float>({0, 0, 0, 0, 0, 0, 0, 1, 0, 10, 0, 0}) + "  ";

TEST_F(Formats, StlStaysUnindexed) {
  for (const std::string& file : {kTextStl, kBinaryStl}) {
    const Primitive primitive = read("a.STL", file).primitives.at(0);
    EXPECT_EQ(primitive.indices, nullptr);
    EXPECT_THAT(valuesOf(primitive, kPosition), areNear({0, 0, 0, 0, 1, 0, 10, 0, 0}));
    EXPECT_THAT(valuesOf(primitive, kNormal), areNear({0, 0, -1, 0, 0, -1, 0, 0, -1}));
  }
}

TEST_F(Formats, BadFilesAreNamed) {
  const std::vector<std::array<std::string, 3>> faults{
      {"a.obj", "", "a.obj: it has no geometry"},
      {"a.obj", kObjSquare, "a.obj: it has no geometry"},
      {"a.obj", kObjSquare + "f 1 2 5\n",
       "a.obj: the index 5 is out of range: there are 4 vertices"},
      {"a.obj", kObjSquare + "f 1 2 -9\n", "a.obj: "},
      {"a.obj", kObjSquare + "f 1//1 2//1 3//1\n", "there are 0 normals"},
      {"a.obj", kObjSquare + "f 1 2 3\nf 1 2", "a.obj: a face has fewer than three corners"},
      {"a.ply", "solid", "a.ply: it does not start with 'ply'"},
      {"a.ply", plyHeader("ascii") + "0 0 zero", "a.ply:14:5: error: expected a number"},
      {"a.ply", plyHeader("ascii") + kPlyVertices + "3 0 1",
       "a.ply:17:6: error: the file is cut short"},
      {"a.ply", plyHeader("ascii") + kPlyVertices + "4 0 1 2 3",
       "a.ply: the index 3 is out of range"},
      {"a.ply", "ply\nelement face 1\nend_header\n3 0 1 2\n", "its faces have no 'property list'"},
      {"a.ply", plyHeader("binary_big_endian", 20000000), "a.ply: the file is cut short"},
      {"a.ply", plyHeader("ascii", 100000001), "a.ply: it has more than 100,000,000 triangles"},
      {"a.ply", "ply\nelement vertex 4000000000\nend_header\n", "more than 100,000,000 vertices"},
      {"a.gltf", std::string(257, '['), "a.gltf: its JSON is nested too deeply"},
      {"a.stl", kTextStl.substr(0, 70), "a.stl:6:"},
      {"a.stl", kBinaryStl.substr(0, 100),
       "a.stl: the file is cut short: it has 0 of its 1 triangles"},
      {"a.stl", "solid\nvertex nan 0 0 vertex 0 0 0 vertex 0 0 0 endfacet endsolid",
       "vertex 0 is not finite"},
      {"a.gltf", "{\"asset\": ", "a.gltf: it is neither GLB nor JSON"},
      {"a.fbx", "", "a.fbx' is not a model"},
  };
  for (const auto& [name, bytes, message] : faults)
    EXPECT_THAT(errorOf(name, bytes), HasSubstr(message));
}

TEST_F(Formats, MakesShapes) {
  EXPECT_DOUBLE_EQ(coveredArea(readModel("plane").primitives.at(0)), 4);
  const Primitive sphere = readModel("sphere").primitives.at(0);
  EXPECT_EQ(sphere.triangleCount(), 2 * 64 * 31);
  EXPECT_NEAR(coveredArea(sphere), 2 * std::numbers::pi, 0.02);
}

}  // namespace
}  // namespace matiz::scene::mesh
