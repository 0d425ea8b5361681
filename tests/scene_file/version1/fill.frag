#version 300 es
#include <precision>
uniform vec4 tint;
out vec4 color;

void main() {
  color = SHADE(tint);
}
