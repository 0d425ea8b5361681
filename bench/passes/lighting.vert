#version 300 es
in vec3 position;
out vec3 vNormal;

void main() {
  vNormal = vec3(position.xy, 0.5);
  gl_Position = vec4(position, 1);
}
