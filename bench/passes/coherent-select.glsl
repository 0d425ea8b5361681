// Both arms are computed, and each pixel uses one.
vec3 churn(vec2 p, float seed) {
  vec3 value = vec3(p * 0.001, seed);
  for (int i = 0; i < 64; ++i) value = sin(value.yzx * 0.9 + seed) + 0.5 * cos(value);
  return value;
}

void mainImage(out vec4 color, vec2 p) {
  vec3 inside = churn(p, 1.0);
  vec3 outside = churn(p.yx, 2.0);
  bool isInside = distance(p, 0.5 * iResolution.xy) < 0.4 * iResolution.y;
  color = vec4(mix(outside, inside, bvec3(isInside)), 1);
}
