#include "matiz/material.hpp"
#include "tsl/graphs.hpp"

namespace matiz::test {
namespace {

using namespace tsl;

struct Material {
  const char* name;
  RenderProgram (*make)();
};

RenderProgram shown(const Node& color) {
  return {modelViewProjection, {color}};
}

const Node kClay = vec3(0.8, 0.4, 0.2);
const DirectionalLight kSun{vec3(1, 0.9, 0.8), 2.5, vec3(1, -2, -2)};

const Material kAccessors[] = {
    {"positions",
     [] { return shown(unit(vec4(positionLocal.x(), positionWorld.yz(), positionView.x()))); }},
    {"viewDirection", [] { return shown(unit(positionViewDirection * vec3(3, 3, 0.5))); }},
    {"normals",
     [] { return shown(unit(vec4(normalLocal.x(), normalView.y(), normalWorld.xz()))); }},
    {"flatNormals", [] { return shown(unit(normalFlat)); }},
    {"tangents",
     [] {
       return shown(
           unit(vec4(tangentLocal.x(), tangentView.y(), tangentWorld.z(), bitangentView.x())));
     }},
    {"cameraAndModel",
     [] {
       return shown(rgb(length(cameraPosition - positionWorld) - 2.4,
                        abs(positionWorld - modelPosition).xy()));
     }},
};

const Material kMaterials[] = {
    {"unlit",
     [] {
       return program(MeshBasicNodeMaterial{.colorNode = vertexColor().rgb(),
                                            .opacityNode = fract(uv().x() * 6),
                                            .alphaTestNode = 0.3});
     }},
    {"displaced",
     [] {
       const Node swelling = normalLocal * (sin(positionLocal.y() * 6) * 0.15);
       return program(MeshBasicNodeMaterial{.colorNode = unit(normalLocal),
                                            .positionNode = positionLocal + swelling});
     }},
    {"ambientLights",
     [] {
       return program(MeshStandardNodeMaterial{
           .colorNode = texture("map", uv()).rgb(),
           .aoNode = uv().y(),
           .emissiveNode = vec3(0, 0, 0.2),
           .lights = {AmbientLight{vec3(1, 0.5, 0.5), 0.8},
                      HemisphereLight{vec3(0.6, 0.8, 1), vec3(0.3, 0.2, 0), 3}}});
     }},
    {"directionalLight",
     [] {
       return program(
           MeshStandardNodeMaterial{.colorNode = kClay, .roughnessNode = 0.4, .lights = {kSun}});
     }},
    {"pointLight",
     [] {
       const PointLight bulb{.intensity = 6, .position = vec3(1.5, 1, 2), .distance = 4};
       return program(MeshStandardNodeMaterial{
           .colorNode = kClay, .metalnessNode = 1, .roughnessNode = 0.5, .lights = {bulb}});
     }},
    {"spotLight",
     [] {
       const SpotLight spot{.intensity = 20,
                            .position = vec3(0, 2, 3),
                            .direction = vec3(0, -2, -3),
                            .angle = 0.3,
                            .penumbra = 0.5};
       return program(MeshStandardNodeMaterial{
           .colorNode = kClay, .metalnessNode = 0.3, .roughnessNode = 0.7, .lights = {spot}});
     }},
    {"normalMapped",
     [] {
       return program(MeshStandardNodeMaterial{
           .colorNode = kClay,
           .roughnessNode = 0.6,
           .normalNode = normalMap(vec3(texture("map", uv()).xy(), 1), 0.8),
           .lights = {kSun}});
     }},
    {"normalMappedWithoutTangents",
     [] {
       return program(MeshStandardNodeMaterial{
           .colorNode = kClay,
           .roughnessNode = 0.6,
           .normalNode = normalMap(vec3(texture("map", uv()).xy(), 1), 0.8, uv()),
           .lights = {kSun}});
     }},
};

}  // namespace

std::vector<Twin> materialTwins() {
  std::vector<Twin> twins;
  for (const auto& [name, make] : kAccessors) twins.push_back({name, "sphere", make});
  for (const auto& [name, make] : kMaterials) twins.push_back({name, "sphere", make});
  return twins;
}

}  // namespace matiz::test
