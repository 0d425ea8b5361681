#version 300 es
precision highp float;

uniform vec2 resolution;
uniform float skyline;  // Where the horizon is, from 0 at the bottom to 1 at the top.
uniform vec3 horizon;
uniform vec3 zenith;

out vec4 color;

void main() {
  float height = gl_FragCoord.y / resolution.y;
  color = vec4(sqrt(mix(horizon, zenith, smoothstep(skyline, 1.1, height))), 1.0);
}
