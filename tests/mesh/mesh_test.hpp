#pragma once

#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "scene/mesh/arrays.hpp"
#include "scene/mesh/read.hpp"
#include "support/errors.hpp"
#include "support/temp_folder.hpp"

namespace matiz::scene::mesh {

using nlohmann::json;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

template <class T>
std::string bytesOf(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

inline auto areNear(const std::vector<double>& values, double tolerance = 1e-5) {
  return testing::Pointwise(testing::DoubleNear(tolerance), values);
}

inline std::vector<uint32_t> indicesOf(const Primitive& primitive) {
  std::vector<uint32_t> indices(primitive.count());
  for (size_t i = 0; i < indices.size(); ++i) indices[i] = primitive.vertexAt(i);
  return indices;
}

inline std::vector<double> valuesOf(const Primitive& primitive, std::string_view name) {
  const Attribute* attribute = primitive.find(name);
  if (attribute == nullptr) return {};
  const std::span values = viewAs<float>(attribute->floats);
  return {values.begin(), values.end()};
}

/// A glTF file that begins as one node with a square from -1 to 1, which faces +z.
struct Gltf {
  static constexpr int kUnsignedByte = 5121;
  static constexpr int kUnsignedShort = 5123;
  static constexpr int kUnsignedInt = 5125;
  static constexpr int kFloat = 5126;

  Gltf() {
    primitive()["attributes"]["POSITION"] =
        addAccessor<float>({-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0}, kFloat, 3);
    primitive()["indices"] = addAccessor<uint16_t>({2, 3, 0, 0, 1, 2}, kUnsignedShort, 1);
  }

  json& primitive() { return root["meshes"][0]["primitives"][0]; }

  size_t addView(const std::string& bytes) {
    root["bufferViews"].push_back(
        {{"buffer", 0}, {"byteOffset", binary.size()}, {"byteLength", bytes.size()}});
    binary += bytes + std::string(-bytes.size() % 4, '\0');
    root["buffers"][0]["byteLength"] = binary.size();
    return root["bufferViews"].size() - 1;
  }

  template <class T>
  size_t addAccessor(const std::vector<T>& values, int type, size_t components) {
    const size_t view = addView(bytesOf(values));
    root["accessors"].push_back(
        {{"bufferView", view},
         {"componentType", type},
         {"count", values.size() / components},
         {"type", components == 1 ? "SCALAR" : "VEC" + std::to_string(components)}});
    return root["accessors"].size() - 1;
  }

  std::string glb() const {
    std::string text = root.dump();
    text.append(-text.size() % 4, ' ');
    const auto word = [](size_t value) {
      return bytesOf<uint32_t>({static_cast<uint32_t>(value)});
    };
    return "glTF" + word(2) + word(28 + text.size() + binary.size()) + word(text.size()) + "JSON" +
           text + word(binary.size()) + std::string("BIN\0", 4) + binary;
  }

  json root = json::parse(
      R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}]})");
  std::string binary;
};

class MeshTest : public testing::Test {
 protected:
  Model read(const std::string& name, const std::string& bytes) const {
    return readModel(folder.write(name, bytes));
  }
  Model read() const { return read("a.glb", gltf.glb()); }

  std::string errorOf(const std::string& name, const std::string& bytes) const {
    return test::errorFrom([&] { read(name, bytes); });
  }
  std::string errorOf() const { return errorOf("a.glb", gltf.glb()); }

  test::TempFolder folder;
  Gltf gltf;
};

}  // namespace matiz::scene::mesh
