const int PENS = 7;

// With y from -1 to 1.
vec2 centred(vec2 pixel) {
  return (2.0 * pixel - iResolution.xy) / iResolution.y;
}

vec3 rainbow(float t) {
  return 0.55 + 0.45 * cos(6.2831853 * (t + vec3(0.0, 0.33, 0.67)));
}

vec2 penAt(int pen, float time) {
  float angle = 6.2831853 * float(pen) / float(PENS) + 5.0 * time;
  float reach = 0.55 + 0.25 * sin(17.0 * time + 2.0 * float(pen));
  return reach * vec2(1.7 * cos(angle), sin(angle));
}
