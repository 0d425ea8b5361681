// matiz optimize examples/planet.glsl -o out
//
// A gas giant before a nebula, written as if branches were always slow: each pixel computes both,
// and shows one. docs/walkthrough.md finds that, and proves the fix.

// Stirs a point with ever finer eddies.
vec2 stir(vec2 p, float strength) {
  for (int i = 1; i <= 32; i++) {
    float scale = float(i);
    p += strength / scale * sin(scale * p.yx + 0.2 * iTime + vec2(0.0, 1.3) * scale);
  }
  return p;
}

vec3 planet(vec2 p) {
  vec3 normal = vec3(p, sqrt(max(1.0 - dot(p, p), 0.0)));
  float band = stir(3.0 * p / (1.0 + normal.z), 0.12).y;
  vec3 colour = mix(vec3(0.75, 0.42, 0.25), vec3(0.98, 0.88, 0.7), 0.5 + 0.5 * sin(7.0 * band));
  return colour * (0.05 + max(dot(normal, vec3(-0.6, 0.4, 0.7)), 0.0));
}

vec3 nebula(vec2 p) {
  vec2 wisp = 0.5 + 0.5 * sin(2.0 * stir(1.5 * p, 0.5));
  return vec3(0.02, 0.02, 0.06) + wisp.x * wisp.y * vec3(0.25 * wisp.x, 0.1, 0.35);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  vec2 p = (2.0 * fragCoord - iResolution.xy) / iResolution.y;
  vec3 near = planet(p / 0.8);
  vec3 far = nebula(p);
  fragColor = vec4(mix(far, near, bvec3(length(p) < 0.8)), 1.0);
}
