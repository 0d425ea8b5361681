#version 300 es
precision highp float;

uniform sampler2D lighting;
uniform sampler2D bloom;
uniform vec2 resolution;
uniform float exposure;

out vec4 color;

void main() {
  vec2 uv = gl_FragCoord.xy / resolution;
  vec3 light = exposure * (texture(lighting, uv).rgb + 0.35 * texture(bloom, uv).rgb);
  light *= 1.0 - dot(uv - 0.5, uv - 0.5);
  color = vec4(pow(1.0 - exp(-1.4 * light), vec3(1.0 / 2.2)), 1);
}
