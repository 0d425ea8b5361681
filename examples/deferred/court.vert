#version 300 es
// A round court. Each instance is one solid, turned about y on a grid of 24 by 16 cells.
#include <shapes>
#include "lamps.glsl"

uniform mat4 viewProjectionMatrix;

out vec3 vPosition;
out vec3 vNormal;
out vec4 vAlbedo;  // Alpha is how much it glows.

const int COLUMNS = 14;
const vec3 STONE = vec3(0.72, 0.63, 0.5);

Vertex ball(vec2 uv, vec3 centre, float radius) {
  return Vertex(centre + radius * onSphere(uv), onSphere(uv));
}

// A cylinder that stands on `base`, and whose first and last rows of cells are its caps.
Vertex drum(vec2 uv, vec3 base, float radius, float height) {
  vec3 outward = onSphere(vec2(uv.x, 0.5));
  float row = round(uv.y * 16.0);
  bool isCap = row < 2.0 || row > 14.0;
  float y = clamp((row - 2.0) / 12.0, 0.0, 1.0);
  vec3 position = base + (row == 0.0 || row == 16.0 ? 0.0 : radius) * outward + vec3(0, y * height, 0);
  return Vertex(position, isCap ? vec3(0, sign(row - 8.0), 0) : outward);
}

vec3 columnBase(int column) {
  return vec3(turn(vec2(8.5, 0), 2.0 * PI * float(column) / float(COLUMNS)), 0).xzy;
}

Vertex solid(int id, vec2 uv) {
  vAlbedo = vec4(STONE, 0);
  if (id < COLUMNS) return drum(uv, columnBase(id), 0.4, 4.2);
  if ((id -= COLUMNS) < COLUMNS) return drum(uv, columnBase(id), 0.62, 0.35);
  if ((id -= COLUMNS) < COLUMNS) return drum(uv, columnBase(id) + vec3(0, 4.2, 0), 0.62, 0.25);
  if ((id -= COLUMNS) < 3) return drum(uv, vec3(0), 3.4 - 0.7 * float(id), 0.25 * float(id + 1));
  if ((id -= 3) < LAMPS) {
    vAlbedo = vec4(lampColor(id), 1);
    return ball(uv, lampPosition(id), 0.2);
  }
  if ((id -= LAMPS) < LAMPS) {
    vAlbedo.rgb = vec3(0.06);
    return drum(uv, lampPosition(id) * vec3(1, 0, 1), 0.05, 1.3);
  }
  if ((id -= LAMPS) == 0) return drum(uv, vec3(0, -0.5, 0), 60.0, 0.5);
  vAlbedo.rgb = id == 1 ? vec3(0.65, 0.09, 0.06) : vec3(0.9, 0.65, 0.2);
  return id == 1 ? ball(uv, vec3(0, 2.05, 0), 1.3) : ball(uv, vec3(0, 3.8, 0), 0.45);
}

void main() {
  Vertex vertex = solid(gl_InstanceID, gridCorner(gl_VertexID, ivec2(24, 16)));
  vPosition = vertex.position;
  vNormal = vertex.normal;
  gl_Position = viewProjectionMatrix * vec4(vertex.position, 1);
}
