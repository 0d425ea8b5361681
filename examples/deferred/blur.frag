#version 300 es
precision highp float;

uniform sampler2D source;
uniform vec2 resolution;
uniform vec2 direction;
uniform float threshold;  // Only the light above it is kept.

out vec4 color;

const int RADIUS = 12;

void main() {
  vec2 uv = gl_FragCoord.xy / resolution;
  vec2 stride = direction * vec2(resolution.y / resolution.x, 1) / 300.0;
  vec4 sum = vec4(0);
  for (int i = -RADIUS; i <= RADIUS; ++i) {
    float weight = exp(-4.0 * float(i * i) / float(RADIUS * RADIUS));
    sum += weight * vec4(max(texture(source, uv + float(i) * stride).rgb - threshold, 0.0), 1);
  }
  color = sum / sum.a;
}
