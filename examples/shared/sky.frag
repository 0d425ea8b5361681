#version 300 es
precision highp float;

uniform vec2 resolution;
uniform vec3 horizon;
uniform vec3 zenith;

out vec4 color;

void main() {
  float height = gl_FragCoord.y / resolution.y;
  color = vec4(sqrt(mix(horizon, zenith, smoothstep(0.4, 1.1, height))), 1.0);
}
