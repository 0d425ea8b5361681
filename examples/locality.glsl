// matiz diagnose examples/locality.glsl --texture iChannel0=noise:4096x4096:rgba32float,nearest
//
// A sunset behind frosted glass. Each pixel takes six random bends of its ray from a large table,
// and its neighbours look somewhere else entirely. Every read fetches a whole cache line to use
// one texel of it: locality limits it, and a small table would look the same.

// Mountains before a low sun. Each ridge is a triangle wave.
vec3 sunset(vec2 p) {
  vec3 colour = mix(vec3(1.0, 0.56, 0.28), vec3(0.26, 0.16, 0.48), clamp(p.y + 0.25, 0.0, 1.0));
  vec2 fromSun = p - vec2(0.35, 0.16);
  if (dot(fromSun, fromSun) < 0.1) colour = vec3(1.0, 0.92, 0.66);
  vec3 ridges = abs(fract(p.x * vec3(0.6, 0.43, 0.31) + vec3(0.35, 0.8, 0.3)) - 0.5);
  vec3 above = p.y - ridges * vec3(0.8, 1.0, 1.2) + vec3(0.2, 0.55, 0.98);
  if (above.x < 0.0) colour = vec3(0.72, 0.27, 0.40);
  if (above.y < 0.0) colour = vec3(0.36, 0.14, 0.38);
  if (above.z < 0.0) colour = vec3(0.11, 0.07, 0.22);
  return colour;
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  vec2 p = (2.0 * fragCoord - iResolution.xy) / iResolution.y;

  // Large odd factors and a shift throw neighbouring pixels far apart.
  uvec2 seed = uvec2(fragCoord) * uvec2(0x9E3779B1u, 0x85EBCA77u);
  uint state = seed.x ^ (seed.y >> 7);

  vec4 bends[6];
  for (int i = 0; i < 6; i++) {
    state = (state ^ (state >> 15)) * 0x2C1B3C6Du + 1u;
    vec2 address = (vec2(state >> 20, (state >> 8) & 0xFFFu) + 0.5) / 4096.0;
    bends[i] = textureLod(iChannel0, address, 0.0) - 0.5;
  }
  vec4 bend = bends[0] + bends[1] + bends[2] + bends[3] + bends[4] + bends[5];

  // The glass is fluted, and rougher towards the left.
  float flute = fract(3.5 * p.x) - 0.5;
  float roughness = 0.035 - 0.014 * p.x;
  p.x += 0.12 * flute;
  vec3 colour = 0.5 * (sunset(p + roughness * bend.xy) + sunset(p + roughness * bend.zw));
  fragColor = vec4(colour * (1.0 + 0.12 * flute), 1.0);
}
