#version 300 es
// Four towers on a square. Each instance is a box: a floor slab, a storey of glass or a pier.
#include <shapes>

uniform mat4 viewProjectionMatrix;

out vec3 position;
out vec3 normal;
out vec4 surface;

const int STOREYS = 16;
const int BOXES_A_TOWER = 2 * STOREYS + 8;

Vertex tower(int number, int part) {
  vec3 site = vec3[](vec3(-2, 0, 0), vec3(-22, 0, 6), vec3(14, 0, -14), vec3(-14, 0, -24))[number];
  int storeys = int[](7, 3, 5, 12)[number];
  vec2 plan = vec2[](vec2(7, 6), vec2(8, 7), vec2(6, 8), vec2(7, 7))[number];
  float height = 2.6 * float(storeys);
  surface = vec4(number % 2 == 0 ? vec3(0.75, 0.7, 0.62) : vec3(0.55, 0.24, 0.15), 0);
  if (part >= 2 * STOREYS) {
    int pier = part - 2 * STOREYS;
    vec2 along = vec2(float(pier % 4) / 1.5 - 1.0, pier < 4 ? 1.0 : -1.0) * (plan - 0.3);
    return box(gl_VertexID, site + vec3(along.x, height / 2.0, along.y), vec3(0.25, height / 2.0, 0.25));
  }
  int storey = part / 2;
  float exists = storey < storeys ? 1.0 : 0.0;
  vec3 floorLevel = site + vec3(0, 2.6 * float(storey), 0);
  if (part % 2 == 0) {
    return box(gl_VertexID, floorLevel + vec3(0, 2.6, 0), exists * vec3(plan.x, 0.35, plan.y));
  }
  surface = vec4(vec3(0.03, 0.09, 0.13) * (0.7 + 0.6 * random(gl_InstanceID)), 0.7);
  return box(gl_VertexID, floorLevel + vec3(0, 1.3, 0), exists * vec3(plan.x - 0.9, 1.3, plan.y - 0.9));
}

void main() {
  surface = vec4(0.3, 0.3, 0.28, 0);
  Vertex vertex = box(gl_VertexID, vec3(0, -1, 0), vec3(500, 1, 500));
  if (gl_InstanceID < 4 * BOXES_A_TOWER) {
    vertex = tower(gl_InstanceID / BOXES_A_TOWER, gl_InstanceID % BOXES_A_TOWER);
  }
  position = vertex.position;
  normal = vertex.normal;
  gl_Position = viewProjectionMatrix * vec4(position, 1);
}
