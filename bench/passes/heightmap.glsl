// Marches over a height map, so the addresses need nearly all the arithmetic.
float height(vec2 p) {
  for (int i = 0; i < 4; i++) p += 0.1 * sin(p.yx * 2.1 + float(i));
  return 0.3 * textureLod(iChannel0, p * 0.02, 0.0).r;
}

void mainImage(out vec4 color, in vec2 pixel) {
  vec3 ray = normalize(vec3((pixel - iResolution.xy * vec2(0.5, 1.2)) / iResolution.y, 1));
  float t = 0.0;
  for (int i = 0; i < 24; i++) {
    vec3 p = vec3(0, 1, 0) + ray * t;
    t += 0.5 * (p.y - height(p.xz));
  }
  color = vec4(exp(-0.3 * t));
}
