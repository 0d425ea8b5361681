#pragma once

#include "mesh/mesh_test.hpp"
#include "scene/load.hpp"
#include "support/frames/shared_device.hpp"

namespace matiz::scene::mesh {

/// Its file has an orthographic camera at z = 5 that sees -2 to 2, and depths from 1 to 9.
class DrawingTest : public MeshTest, public testing::WithParamInterface<device::Backend> {
 protected:
  void SetUp() override {
    if (test::sharedDevice(GetParam()) == nullptr) GTEST_SKIP() << "no device";
    gltf.root["cameras"] = json::parse(
        R"([{"type": "orthographic", "orthographic": {"xmag": 2, "ymag": 2, "znear": 1, "zfar": 9}}])");
    addNode({{"camera", 0}, {"translation", {0, 0, 5}}});
  }

  void addNode(const json& node) {
    gltf.root["scenes"][0]["nodes"].push_back(gltf.root["nodes"].size());
    gltf.root["nodes"].push_back(node);
  }

  static frame::Image render(const frame::Frame& frame) {
    return test::renderOn(*test::sharedDevice(GetParam()), frame);
  }

  static std::vector<std::string> assumedNames(const Scene& scene) {
    std::vector<std::string> names;
    names.reserve(scene.assumed.size());
    for (const Assumption& assumption : scene.assumed) names.push_back(assumption.name);
    return names;
  }

  Options options{.size = {{4, 4}}, .format = ir::TextureFormat::RGBA32Float};
};

}  // namespace matiz::scene::mesh
