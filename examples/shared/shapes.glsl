// Meshes without buffers: each function gives one corner of a triangle list, by its index.
#pragma once

const float PI = 3.14159265;

struct Vertex {
  vec3 position;
  vec3 normal;
};

float random(int seed) {
  uint bits = uint(seed) * 747796405u + 2891336453u;
  bits = (bits ^ (bits >> 15u)) * 2246822519u;
  bits = (bits ^ (bits >> 13u)) * 3266489917u;
  return float(bits >> 8u) / 16777216.0;
}

vec2 turn(vec2 p, float angle) {
  return vec2(p.x * cos(angle) - p.y * sin(angle), p.x * sin(angle) + p.y * cos(angle));
}

// From 0 to 1 over a grid of 6 * cells.x * cells.y vertices, counter-clockwise.
vec2 gridCorner(int index, ivec2 cells) {
  int cell = index / 6;
  int corner = index % 6;
  ivec2 offset = ivec2((0x32 >> corner) & 1, (0x2C >> corner) & 1);
  return vec2(ivec2(cell % cells.x, cell / cells.x) + offset) / vec2(cells);
}

// 36 vertices.
Vertex box(int index, vec3 centre, vec3 halfSize) {
  int face = index / 6;
  float side = face < 3 ? 1.0 : -1.0;
  vec3 normal = vec3(equal(ivec3(face % 3), ivec3(0, 1, 2)));
  vec2 corner = gridCorner(index % 6, ivec2(1)) * 2.0 - 1.0;
  vec3 position = side * (normal + corner.x * normal.zxy) + corner.y * normal.yzx;
  return Vertex(centre + position * halfSize, side * normal);
}

// The point of a unit sphere at `uv`, with the poles on y.
vec3 onSphere(vec2 uv) {
  float around = 2.0 * PI * uv.x;
  return vec3(sin(around) * sin(PI * uv.y), -cos(PI * uv.y), cos(around) * sin(PI * uv.y));
}
