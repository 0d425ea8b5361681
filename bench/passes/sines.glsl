// 64 rounds of sin on three aligned reads.
void mainImage(out vec4 color, in vec2 pixel) {
  vec2 uv = pixel / iResolution.xy;
  color = texture(iChannel0, uv) + texture(iChannel1, uv) + texture(iChannel2, uv);
  for (int i = 0; i < 64; i++) color = sin(color * 1.7 + color.yzwx);
}
