#include "matiz/material.hpp"

#include "graph/library/lighting.hpp"

namespace matiz::tsl {
namespace {

/// The node as this type, or an error at the caller's line. An empty node stays empty.
Node converted(Type type, const Node& node, Where where) {
  return node.empty() ? node : type(Operand(node, where));
}

/// The colour and alpha that both materials begin with, after the alpha test.
template <class Material>
Node baseColor(const Material& material, Where where) {
  const Operand given(material.colorNode, where);
  const bool hasAlpha = !given.empty() && given.type() == vec4;
  Node alpha = hasAlpha ? given.a() : float_(1);
  if (!material.opacityNode.empty()) alpha = alpha * converted(float_, material.opacityNode, where);
  Node color = vec4(given.empty() ? vec3(1) : vec3(given), alpha);
  if (material.alphaTestNode.empty()) return color;

  const Fn alphaTest([](const Node& tested, const Node& least) {
    Discard(tested.a() < least);
    return tested;
  });
  return alphaTest(color, converted(float_, material.alphaTestNode, where));
}

Node localPosition(const Node& positionNode, Where where) {
  return positionNode.empty() ? positionLocal : converted(vec3, positionNode, where);
}

Node clipPosition(const Node& local) {
  return cameraProjectionMatrix * (modelViewMatrix * vec4(local, 1));
}

}  // namespace

RenderProgram program(const MeshBasicNodeMaterial& material, Where where) {
  return {.position = clipPosition(localPosition(material.positionNode, where)),
          .colors = {baseColor(material, where)}};
}

RenderProgram program(const MeshStandardNodeMaterial& material, Where where) {
  const Node local = localPosition(material.positionNode, where);
  const Node base = baseColor(material, where);
  const Node emissive = converted(vec3, material.emissiveNode, where);
  const Node normal = vec3(Operand(material.normalNode, where));
  const lighting::Surface surface{
      .position = varying((modelWorldMatrix * vec4(local, 1)).xyz()),
      .normal = transformDirection(normal, cameraViewMatrix),
      .toCamera = transformDirection(positionViewDirection, cameraViewMatrix),
      .color = base.rgb(),
      .metalness = float_(Operand(material.metalnessNode, where)),
      .roughness = float_(Operand(material.roughnessNode, where)),
      .occlusion = converted(float_, material.aoNode, where)};
  const auto expand = [=, lights = material.lights](const Setup&) {
    const Node reflected = lighting::shade(surface, lights);
    return vec4(emissive.empty() ? reflected : reflected + emissive, base.a());
  };
  return {.position = clipPosition(local),
          .colors = {convenience("MeshStandardNodeMaterial", vec4, expand, where)}};
}

}  // namespace matiz::tsl
