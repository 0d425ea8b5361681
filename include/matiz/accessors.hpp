#pragma once

// The geometry, camera, screen and time of a draw, under the names of three.js's TSL.
//
// The host supplies the attributes and uniforms that a program ends up using. They have the names
// of three.js's GLSL, and the projection is WebGPU's: clip depth runs from 0 to w.

#include <cstdint>

#include "matiz/build.hpp"
#include "matiz/resources.hpp"

namespace matiz::tsl {

// NOLINTBEGIN(readability-identifier-naming): the names are TSL's.

/// Seconds. Without its underscore it would clash with C's `time`.
inline const Node time_ = uniform("time", float_);
inline const Node deltaTime = uniform("deltaTime", float_);
inline const Node frameId = uniform("frameIndex", uint_);

/// In pixels from the top left.
inline const Node screenCoordinate = fragCoord.xy();
inline const Node screenSize = uniform("resolution", vec2);
inline const Node screenUV = screenCoordinate / screenSize;

inline const Node cameraProjectionMatrix = uniform("projectionMatrix", mat4);
inline const Node cameraViewMatrix = uniform("viewMatrix", mat4);
inline const Node cameraPosition = uniform("cameraPosition", vec3);
inline const Node cameraNear = uniform("cameraNear", 0.1);
inline const Node cameraFar = uniform("cameraFar", 100);

inline const Node modelWorldMatrix = uniform("modelMatrix", mat4);
inline const Node modelViewMatrix = uniform("modelViewMatrix", mat4);
/// The inverse transpose of `mat3(modelViewMatrix)`.
inline const Node modelNormalViewMatrix = uniform("normalMatrix", mat3);
inline const Node modelPosition = modelWorldMatrix[3].xyz();

/// The attribute `uv`, or `uv1`, `uv2` and so on.
Node uv(uint32_t index = 0, Where where = Where::current());
/// The attribute `color`, or `color1` and so on, as a vec4.
Node vertexColor(uint32_t index = 0, Where where = Where::current());

inline const Node positionGeometry = attribute("position", vec3);
inline const Node positionLocal = varying(positionGeometry, "positionLocal");
inline const Node positionWorld =
    varying((modelWorldMatrix * vec4(positionLocal, 1)).xyz(), "positionWorld");
inline const Node positionView =
    varying((modelViewMatrix * vec4(positionLocal, 1)).xyz(), "positionView");
/// Towards the camera, which for an orthographic one is the same everywhere.
inline const Node positionViewDirection =
    select(cameraProjectionMatrix[2].w() == 0, vec3(0, 0, 1), normalize(-positionView));
/// The position in clip space.
inline const Node modelViewProjection = cameraProjectionMatrix * vec4(positionView, 1);

/// -1 in the fragments of a back face, and otherwise 1.
inline const Node faceDirection = convenience("faceDirection", float_, [](const Setup& setup) {
  return setup.stage == Stage::Fragment ? select(frontFacing, 1, -1) : float_(1);
});

inline const Node normalGeometry = attribute("normal", vec3);
inline const Node normalLocal = normalGeometry;
inline const Node normalViewGeometry =
    varying(normalize(modelNormalViewMatrix * normalLocal), "normalView").normalize();
/// Of the side that is seen, as are the tangents and bitangents in view and world space.
inline const Node normalView = normalViewGeometry * faceDirection;
inline const Node normalWorld = transformDirection(normalView, cameraViewMatrix);
/// The triangle's own normal in view space, for the fragment stage. It needs no attribute.
inline const Node normalFlat = cross(dFdx(positionView), dFdy(positionView)).normalize();

/// Its w is the sign of the bitangent.
inline const Node tangentGeometry = attribute("tangent", vec4);
inline const Node tangentLocal = tangentGeometry.xyz();
inline const Node tangentView =
    varying(mat3(modelViewMatrix) * tangentLocal, "tangentView").normalize() * faceDirection;
inline const Node tangentWorld = transformDirection(tangentView, cameraViewMatrix);
inline const Node bitangentView =
    normalize(cross(normalViewGeometry, tangentView) * tangentGeometry.w());
inline const Node bitangentWorld = transformDirection(bitangentView, cameraViewMatrix);

// NOLINTEND(readability-identifier-naming)

}  // namespace matiz::tsl
