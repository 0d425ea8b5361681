// 64 rounds of sines that depend on the time alone.
void mainImage(out vec4 color, vec2 p) {
  vec3 tint = vec3(0.1, 0.2, 0.3) + iTime;
  for (int i = 0; i < 64; ++i) tint = sin(tint.yzx * 1.7 + 0.3) + 0.5 * cos(tint);
  color = vec4(0.5 + 0.3 * tint * (p.x / iResolution.x), 1);
}
