#version 300 es
precision highp float;
#include "lamps.glsl"

uniform sampler2D albedo;
uniform sampler2D normal;
uniform sampler2D position;
uniform highp sampler2DShadow shadow;
uniform mat4 toShadow;
uniform vec3 eye;
uniform vec3 sun;
uniform vec2 resolution;

out vec4 color;

const vec3 DUSK = vec3(0.5, 0.3, 0.26);

float sunShare(vec3 point) {
  vec3 inMap = (toShadow * vec4(point, 1)).xyz * 0.5 + 0.5;
  if (any(greaterThan(abs(inMap - 0.5), vec3(0.5)))) return 1.0;
  float share = 0.0;
  for (int y = -1; y <= 1; ++y) {
    for (int x = -1; x <= 1; ++x) share += textureLod(shadow, inMap + vec3(x, y, 0) / 1500.0, 0.0);
  }
  return share / 9.0;
}

vec3 reflected(vec3 surface, vec3 n, vec3 toEye, vec3 toLight) {
  float highlight = pow(max(dot(n, normalize(toLight + toEye)), 0.0), 80.0);
  return (surface + 0.8 * highlight) * max(dot(n, toLight), 0.0);
}

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  vec4 surface = texelFetch(albedo, pixel, 0);
  vec4 place = texelFetch(position, pixel, 0);
  vec3 sky = mix(DUSK, vec3(0.07, 0.12, 0.3), smoothstep(0.45, 1.2, gl_FragCoord.y / resolution.y));
  if (place.a == 0.0) {
    color = vec4(sky, 1);
    return;
  }
  vec3 point = place.xyz / place.a;
  vec3 n = normalize(texelFetch(normal, pixel, 0).xyz);
  vec3 toEye = normalize(eye - point);

  vec3 light = surface.rgb * (vec3(0.1, 0.13, 0.24) * (0.7 + 0.3 * n.y) + 14.0 * surface.a);
  light += vec3(1.7, 1.1, 0.65) * sunShare(point + 0.04 * n) * reflected(surface.rgb, n, toEye, normalize(sun));
  for (int lamp = 0; lamp < LAMPS; ++lamp) {
    vec3 toLamp = lampPosition(lamp) - point;
    light += 3.0 * lampColor(lamp) / (0.2 + dot(toLamp, toLamp)) * reflected(surface.rgb, n, toEye, normalize(toLamp));
  }
  color = vec4(mix(sky, light, place.a * (1.0 - smoothstep(12.0, 45.0, length(point)))), 1);
}
