#version 300 es
// Writes its varying.
precision highp float;
in vec2 uv;
out vec4 color;
void main() { color = vec4(uv, 0, 1); }
