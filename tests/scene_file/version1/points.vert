#version 300 es
uniform vec3 place;

void main() {
  gl_PointSize = 1.0;
  gl_Position = vec4(place.xy, 0, 1);
}
