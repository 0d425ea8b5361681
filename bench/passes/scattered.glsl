// Six reads from places that have nothing to do with the neighbouring pixels'.
void mainImage(out vec4 color, in vec2 pixel) {
  uint state = uint(pixel.x) + 8192u * uint(pixel.y);
  color = vec4(0);
  for (int i = 0; i < 6; i++) {
    state = (state ^ (state >> 15)) * 747796405u + 2891336453u;
    color += texture(iChannel0, vec2(state >> 16, (state >> 4) & 65535u) / 65536.0) / 6.0;
  }
}
