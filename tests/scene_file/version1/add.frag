#version 300 es
#include <precision>
uniform sampler2D image, before;
out vec4 color;

void main() {
  color = vec4(texture(image, vec2(0)).r, HALF * texture(before, vec2(0)).g, 0, 0);
}
