#version 300 es
precision highp float;

in vec3 vPosition;
in vec3 vNormal;
in vec4 vAlbedo;

layout(location = 0) out vec4 albedo;
layout(location = 1) out vec4 normal;
layout(location = 2) out vec4 position;  // Alpha stays 0 where there is only sky.

void main() {
  albedo = vAlbedo;
  if (vPosition.y < 0.001) {
    vec2 tile = floor(vPosition.xz / 1.5);
    albedo.rgb *= 0.42 + 0.16 * mod(tile.x + tile.y, 2.0);
  }
  normal = vec4(normalize(vNormal), 0);
  position = vec4(vPosition, 1);
}
