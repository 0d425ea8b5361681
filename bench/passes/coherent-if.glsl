// Nothing to gain: a select would run both arms.
vec3 churn(vec2 p, float seed) {
  vec3 value = vec3(p * 0.001, seed);
  for (int i = 0; i < 64; ++i) value = sin(value.yzx * 0.9 + seed) + 0.5 * cos(value);
  return value;
}

void mainImage(out vec4 color, vec2 p) {
  color.a = 1.0;
  if (length(p - vec2(1280, 704)) < 560.0) {
    color.rgb = churn(p, 1.0);
  } else {
    color.rgb = churn(p.yx, 2.0);
  }
}
