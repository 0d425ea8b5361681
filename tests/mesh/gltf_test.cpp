#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include "mesh/mesh_test.hpp"

namespace matiz::scene::mesh {
namespace {

using GltfTest = MeshTest;

TEST_F(GltfTest, KeepsIndicesAndTheirWidth) {
  const Primitive narrow = read().primitives.at(0);
  EXPECT_THAT(indicesOf(narrow), ElementsAre(2, 3, 0, 0, 1, 2));
  EXPECT_EQ(narrow.indexFormat, frame::IndexFormat::Uint16);
  EXPECT_THAT(valuesOf(narrow, kNormal), areNear({0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1}));

  gltf.primitive()["indices"] = gltf.addAccessor<uint32_t>({3, 1, 2}, Gltf::kUnsignedInt, 1);
  const Primitive wide = read().primitives.at(0);
  EXPECT_THAT(indicesOf(wide), ElementsAre(3, 1, 2));
  EXPECT_EQ(wide.indexFormat, frame::IndexFormat::Uint32);
  EXPECT_EQ(wide.vertexCount, 4);
}

TEST_F(GltfTest, ReadsEveryMode) {
  using frame::Topology;
  gltf.primitive().erase("indices");
  const auto inMode = [&](int mode) {
    gltf.primitive()["mode"] = mode;
    const Primitive primitive = read().primitives.at(0);
    return std::pair(primitive.topology, indicesOf(primitive));
  };
  using testing::Pair;
  EXPECT_THAT(inMode(0), Pair(Topology::Points, ElementsAre(0, 1, 2, 3)));
  EXPECT_THAT(inMode(1), Pair(Topology::Lines, ElementsAre(0, 1, 2, 3)));
  EXPECT_THAT(inMode(2), Pair(Topology::LineStrip, ElementsAre(0, 1, 2, 3, 0)));
  EXPECT_THAT(inMode(3), Pair(Topology::LineStrip, ElementsAre(0, 1, 2, 3)));
  EXPECT_THAT(inMode(6), Pair(Topology::Triangles, ElementsAre(1, 2, 0, 2, 3, 0)));
  EXPECT_THAT(inMode(5), Pair(Topology::TriangleStrip, ElementsAre(0, 1, 2, 3)));
  EXPECT_THAT(read().primitives[0].triangle(1), ElementsAre(1, 3, 2));
}

TEST_F(GltfTest, FlattensTheNodeTreeInOrder) {
  // A quarter turn about z takes x to y.
  gltf.root["nodes"] = json::parse(R"([
    {"translation": [10, 0, 0], "rotation": [0, 0, 0.70710678, 0.70710678], "children": [2, 1]},
    {"mesh": 0, "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,5,1]},
    {"mesh": 0, "translation": [1, 0, 0], "scale": [2, 3, 4]},
    {"mesh": 0, "name": "in no scene"}])");
  const Model model = read();
  ASSERT_EQ(model.instances.size(), 2);
  EXPECT_EQ(model.primitives.size(), 1);
  EXPECT_THAT(model.instances[0].transform,
              areNear({0, 2, 0, 0, -3, 0, 0, 0, 0, 0, 4, 0, 10, 1, 0, 1}));
  EXPECT_THAT(model.instances[1].transform,
              areNear({0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 10, 0, 5, 1}));
}

TEST_F(GltfTest, ExpandsGpuInstances) {
  gltf.root["nodes"][0]["scale"] = {2, 2, 2};
  gltf.root["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] =
      gltf.addAccessor<float>({1, 0, 0, 0, 3, 0}, Gltf::kFloat, 3);
  const Model model = read();
  ASSERT_EQ(model.instances.size(), 2);
  EXPECT_THAT(model.instances[1].transform,
              areNear({2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 6, 0, 1}));
}

TEST_F(GltfTest, ReadsStridedNormalisedAndSparseAccessors) {
  const size_t uvs = gltf.addAccessor<uint8_t>(
      {0, 255, 9, 9, 51, 102, 9, 9, 0, 0, 9, 9, 0, 0, 9, 9}, Gltf::kUnsignedByte, 2);
  gltf.root["accessors"][uvs].update({{"count", 4}, {"normalized", true}});
  gltf.root["bufferViews"].back()["byteStride"] = 4;
  gltf.primitive()["attributes"]["TEXCOORD_1"] = uvs;
  const size_t places = gltf.addView(bytesOf<uint8_t>({2}));
  const size_t values = gltf.addView(bytesOf<float>({7, 8, 9}));
  gltf.root["accessors"][0]["sparse"] = {
      {"count", 1},
      {"indices", {{"bufferView", places}, {"componentType", Gltf::kUnsignedByte}}},
      {"values", {{"bufferView", values}}}};
  const Primitive primitive = read().primitives.at(0);
  EXPECT_THAT(valuesOf(primitive, "uv1"), areNear({0, 1, 0.2, 0.4, 0, 0, 0, 0}));
  EXPECT_THAT(valuesOf(primitive, kPosition), areNear({-1, -1, 0, 1, -1, 0, 7, 8, 9, -1, 1, 0}));
}

TEST_F(GltfTest, ReadsBuffersFromFilesAndDataUris) {
  folder.write("two words.bin", gltf.binary);
  gltf.root["buffers"][0]["uri"] = "two%20words.bin";
  gltf.root["buffers"][1] = {{"uri", "data:application/octet-stream;base64,AwABAAIAAA=="},
                             {"byteLength", 7}};
  gltf.root["bufferViews"][1] = {{"buffer", 1}, {"byteLength", 6}};
  gltf.root["accessors"][1]["count"] = 3;
  const Primitive primitive = read("a.gltf", gltf.root.dump()).primitives.at(0);
  EXPECT_THAT(indicesOf(primitive), ElementsAre(3, 1, 2));
  EXPECT_EQ(primitive.vertexCount, 4);
}

TEST_F(GltfTest, ReadsMaterialsAndCameras) {
  gltf.root.update(json::parse(R"({
    "scenes": [{"nodes": [0, 1]}],
    "nodes": [{"mesh": 0}, {"camera": 0, "name": "front", "translation": [0, 0, 10]}],
    "cameras": [{"type": "perspective", "perspective": {"yfov": 1.5707963268, "znear": 0.5}}],
    "extensionsUsed": ["KHR_materials_sheen", "KHR_texture_transform"],
    "images": [{"uri": "unused.png"}, {"uri": "wood.png"}],
    "samplers": [{"minFilter": 9728, "wrapS": 33071}],
    "textures": [{"source": 1, "sampler": 0}],
    "materials": [{"alphaMode": "MASK", "pbrMetallicRoughness": {"roughnessFactor": 0.25,
      "baseColorTexture": {"index": 0, "texCoord": 1,
        "extensions": {"KHR_texture_transform": {"offset": [5, 6], "scale": [2, 3]}}}}}]})"));
  gltf.primitive()["material"] = 0;
  const Model model = read();
  const Material& material = model.materials.at(model.primitives[0].material);
  EXPECT_EQ(material.roughness, 0.25);
  EXPECT_EQ(material.metallic, 1);
  EXPECT_EQ(material.alphaMode, AlphaMode::Mask);
  const TextureUse use = material.baseColorTexture.value_or(TextureUse{});
  EXPECT_EQ(model.images.at(use.image).name, folder.path("wood.png"));
  EXPECT_EQ(use.uv, "uv1");
  EXPECT_FALSE(use.isMipmapped);
  EXPECT_EQ(use.sampler.wrap[0], frame::Wrap::Clamp);
  EXPECT_THAT(use.transform, areNear({2, 0, 0, 3, 5, 6}));
  EXPECT_THAT(model.leftOut, ElementsAre("KHR_materials_sheen"));

  const Camera& camera = model.cameras.at(0);
  EXPECT_EQ(camera.name, "front");
  EXPECT_THAT(camera.target, areNear({0, 0, 9}));
  EXPECT_NEAR(camera.fieldOfView, 90, 1e-6);
  EXPECT_NEAR(camera.far, 11, 1e-6);
}

TEST_F(GltfTest, DecodesDraco) {
  const std::vector<float> corners{0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 2, 0, 1, 0, 0, 1, 2, 3};
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(2);
  const int id = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  for (size_t face = 0; face < 2; ++face) {
    const float* first = &corners[face * 9];
    builder.SetAttributeValuesForFace(id, draco::FaceIndex(face), first, first + 3, first + 6);
  }
  draco::Encoder encoder;
  encoder.SetEncodingMethod(draco::MESH_SEQUENTIAL_ENCODING);
  draco::EncoderBuffer packed;
  ASSERT_TRUE(encoder.EncodeMeshToBuffer(*builder.Finalize(), &packed).ok());
  gltf.root["extensionsRequired"] = {"KHR_draco_mesh_compression"};
  for (json& accessor : gltf.root["accessors"]) accessor.erase("bufferView");
  const size_t view = gltf.addView({packed.data(), packed.size()});
  gltf.primitive()["extensions"]["KHR_draco_mesh_compression"] = {
      {"bufferView", view}, {"attributes", {{"POSITION", id}}}};

  const Primitive primitive = read().primitives.at(0);
  EXPECT_THAT(indicesOf(primitive), ElementsAre(0, 1, 2, 2, 1, 3));
  EXPECT_THAT(valuesOf(primitive, kPosition), areNear({0, 0, 0, 1, 0, 0, 0, 2, 0, 1, 2, 3}));

  gltf.root["bufferViews"][view]["byteLength"] = packed.size() / 2;
  EXPECT_THAT(errorOf(), HasSubstr("KHR_draco_mesh_compression is damaged"));
}

TEST_F(GltfTest, DecodesMeshoptViews) {
  const std::vector<float> positions{1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 0, 1};
  std::vector<unsigned char> packed(meshopt_encodeVertexBufferBound(4, 12));
  packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), positions.data(), 4, 12));
  const size_t view = gltf.addView(bytesOf(packed));
  json extension = gltf.root["bufferViews"][view];
  extension.update({{"mode", "ATTRIBUTES"}, {"count", 4}, {"byteStride", 12}});
  gltf.root["bufferViews"][0]["extensions"]["EXT_meshopt_compression"] = extension;
  EXPECT_THAT(valuesOf(read().primitives.at(0), kPosition), testing::ElementsAreArray(positions));
}

TEST_F(GltfTest, NamesTheFileAndThePlaceOfAFault) {
  const std::vector<std::tuple<const char*, json, const char*>> faults{
      {"/accessors/0/count", 3, "the index 3 is out of range: there are 3 vertices"},
      {"/accessors/0/count", 5000, "accessors[0] ends at byte 60000"},
      {"/accessors/0/count", -1, "accessors[0].count must be a whole number"},
      {"/accessors/0/type", "VEC2", "POSITION cannot have 2 components"},
      {"/accessors/1/componentType", Gltf::kFloat, "must be an unsigned integer"},
      {"/bufferViews/1/byteOffset", 58, "bufferViews[1] ends at byte 70"},
      {"/buffers/0/uri", "gone.bin", "gone.bin': No such file"},
      {"/meshes/0/primitives/0/material", 0, "material is 0, out of range: there are 0 materials"},
      {"/meshes/0/primitives/0/mode", 7, "mode must be from 0 to 6"},
      {"/nodes/0/children", {0}, "nodes[0] has two parents, or is its own ancestor"},
      {"/nodes/0/scale", {1, 1}, "nodes[0].scale must have 3 numbers"},
      {"/scenes/0/nodes", json::array(), "it has no geometry"},
      {"/asset/version", "1.0", "only glTF 2 is supported"},
      {"/extensionsRequired", {"EXT_voxels"}, "needs the extension EXT_voxels"},
  };
  for (const auto& [place, value, message] : faults) {
    gltf = {};
    gltf.root[json::json_pointer(place)] = value;
    EXPECT_THAT(errorOf(), AllOf(HasSubstr("a.glb: "), HasSubstr(message)));
  }
}

class GltfLimits : public MeshTest {
 protected:
  /// An accessor with no data, which holds zeros.
  size_t addZeros(size_t count, const char* type) {
    gltf.root["accessors"].push_back(
        {{"count", count}, {"type", type}, {"componentType", Gltf::kUnsignedInt}});
    return gltf.root["accessors"].size() - 1;
  }
  void repeatPrimitive(size_t times) {
    gltf.root["meshes"][0]["primitives"] = json(times, gltf.primitive());
  }
  json& instancing() {
    return gltf.root["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
  }
};

TEST_F(GltfLimits, VerticesAndTriangles) {
  gltf.primitive()["indices"] = addZeros(30'000'000, "SCALAR");
  repeatPrimitive(11);
  EXPECT_THAT(errorOf(), HasSubstr("a.glb: it has more than 100,000,000 triangles"));
  gltf.primitive()["attributes"]["POSITION"] = addZeros(100'000'001, "VEC3");
  EXPECT_THAT(errorOf(), HasSubstr("a.glb: it has more than 100,000,000 vertices"));
}

TEST_F(GltfLimits, DecodedBytes) {
  for (const char* name : {"_A", "_B", "_C", "_D"}) {
    gltf.primitive()["attributes"][name] = addZeros(1 << 27, "VEC4");
  }
  EXPECT_THAT(errorOf(), HasSubstr("decoded, it would take 8,193 MiB, and the limit is 8,192 MiB"));
  gltf = {};
  gltf.root["bufferViews"][0]["extensions"]["EXT_meshopt_compression"] = {{"count", 1 << 30},
                                                                          {"byteStride", 12}};
  EXPECT_THAT(errorOf(), HasSubstr("would take 12,288 MiB, and the limit is 2,048 MiB"));
}

TEST_F(GltfLimits, Instances) {
  instancing()["TRANSLATION"] = addZeros((1 << 20) + 1, "VEC3");
  EXPECT_THAT(errorOf(), HasSubstr("more than 1,048,576 instances"));
  instancing()["TRANSLATION"] = addZeros(4001, "VEC3");
  gltf.primitive()["indices"] = addZeros(3'000'000, "SCALAR");
  EXPECT_THAT(errorOf(), HasSubstr("more than 4,000,000,000 triangles in all its instances"));
}

TEST_F(GltfLimits, TheCountsOfADracoStream) {
  using namespace std::string_literals;
  // Edgebreaker with 3 vertices and 2^30 faces.
  const size_t view = gltf.addView("DRACO\2\2\1\1\0\0\0\3\x80\x80\x80\x80\4"s);
  gltf.primitive()["extensions"]["KHR_draco_mesh_compression"] = {{"bufferView", view}};
  EXPECT_THAT(errorOf(), HasSubstr("more than 100,000,000 triangles"));
}

TEST_F(GltfTest, PrimitivesThatShareVerticesShareTheirNormals) {
  gltf.primitive()["indices"] = gltf.addAccessor<uint32_t>({0, 2, 1}, Gltf::kUnsignedInt, 1);
  json other = gltf.primitive();
  other["indices"] = gltf.addAccessor<uint32_t>({0, 3, 2}, Gltf::kUnsignedInt, 1);
  gltf.root["meshes"][0]["primitives"].push_back(other);
  const Model model = read();
  EXPECT_EQ(model.primitives.at(0).find(kNormal)->floats,
            model.primitives.at(1).find(kNormal)->floats);
  EXPECT_THAT(valuesOf(model.primitives[0], kNormal),
              areNear({0, 0, -1, 0, 0, -1, 0, 0, -1, 0, 0, -1}));
}

TEST_F(GltfTest, RefusesEveryTruncation) {
  const std::string whole = gltf.glb();
  for (size_t size = 0; size < whole.size(); ++size) {
    ASSERT_THAT(errorOf("a.glb", whole.substr(0, size)), HasSubstr("a.glb: ")) << size;
  }
}

}  // namespace
}  // namespace matiz::scene::mesh
