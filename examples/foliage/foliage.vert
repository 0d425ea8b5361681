#version 300 es
// A meadow. The first instance is the ground, and each other a blade of grass of two cells.
#include <shapes>

uniform mat4 viewProjectionMatrix;

out vec3 position;
out vec3 normal;
out vec4 surface;

void main() {
  vec2 uv = gridCorner(gl_VertexID, ivec2(1, 2));
  int seed = 8 * gl_InstanceID;
  float reach = 3.0 + 45.0 * pow(random(seed), 1.5);
  vec2 root = turn(vec2(0, -reach), 1.4 * (random(seed + 1) - 0.5));
  float lushness = 0.5 + 0.5 * sin(0.9 * root.x + 2.0 * sin(0.5 * root.y)) * sin(0.7 * root.y);
  float height = (0.3 + 0.5 * random(seed + 2)) * (0.6 + 0.8 * lushness);
  vec2 across = turn(vec2(1, 0), 2.0 * random(seed + 3) - 1.0);
  vec2 lean = turn(vec2(0.4 * random(seed + 4), 0), 2.0 * PI * random(seed + 5)) + vec2(0.25, 0);
  bool flowers = random(seed + 6) < 0.03;
  float width = flowers ? 0.004 + 0.04 * step(0.9, uv.y) : 0.014 * (1.0 - 0.9 * uv.y * uv.y);

  position = vec3(root + across * width * (uv.x - 0.5) + lean * height * uv.y * uv.y, height * uv.y).xzy;
  normal = vec3(-across.y, 0.6, across.x);
  vec3 green = mix(vec3(0.5, 0.48, 0.1), vec3(0.1, 0.36, 0.04), lushness) * (0.7 + 0.6 * random(seed + 7));
  surface = vec4(flowers && uv.y > 0.9 ? vec3(1, 0.1, 0.05) : green * (0.1 + uv.y), 0.03);
  if (gl_InstanceID == 0) {
    position = vec3(uv.x - 0.5, 0, 0.5 - uv.y) * 900.0;
    normal = vec3(0, 1, 0);
    surface = vec4(0.04, 0.08, 0.015, 0);
  }
  gl_Position = viewProjectionMatrix * vec4(position, 1);
}
