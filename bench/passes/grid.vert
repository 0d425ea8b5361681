#version 300 es
// Two triangles for each pixel. Draw six vertices a pixel.
uniform vec2 resolution;
out vec2 uv;
void main() {
  int cell = gl_VertexID / 6, corner = gl_VertexID % 6, width = int(resolution.x);
  uv = vec2(cell % width + (0x16 >> corner & 1), cell / width + (0x34 >> corner & 1)) / resolution;
  gl_Position = vec4(2.0 * uv - 1.0, 0, 1);
}
