// matiz diagnose examples/texture-rate.glsl --texture iChannel0=noise:256x256:rgba8unorm,linear,repeat
//
// Curtains of aurora: noise, smeared upwards by 64 filtered reads in a row. They lie side by side
// in a small texture, so they all hit the cache, and there is one addition between them. The rate
// at which the GPU filters texels limits it.

const int TAPS = 64;

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  vec2 p = (2.0 * fragCoord - iResolution.xy) / iResolution.y;

  // The rays fan out from a point high above the picture.
  vec2 uv = vec2(0.9 * p.x / (4.0 - p.y), 0.02 * p.y - 0.01 * iTime);
  vec4 sum = vec4(0.0);
  for (int i = 0; i < TAPS; i++) {
    sum += texture(iChannel0, uv);
    uv.y += 1.0 / 512.0;
  }
  // An average of noise is nearly grey, so stretch what is left.
  vec4 rays = max(0.6 + 7.0 * (sum / float(TAPS) - 0.5), 0.0);

  // Two curtains, each with a sharp hem and a long fade above it.
  vec2 hem = vec2(-0.32, 0.12) + vec2(0.2, -0.16) * p.x + 0.13 * sin(vec2(2.1, 2.9) * p.x + 1.0);
  vec2 height = p.y - hem + 0.05 * rays.zw;
  vec2 glow = smoothstep(-0.08, 0.08, height) * exp(-3.0 * height) * (0.45 + rays.xy);
  vec2 rise = clamp(vec2(1.6, 2.5) * height, 0.0, 1.0);

  vec3 colour = mix(vec3(0.03, 0.16, 0.22), vec3(0.02, 0.02, 0.10), 0.5 + 0.5 * p.y);
  colour += glow.x * mix(vec3(0.15, 1.0, 0.5), vec3(0.5, 0.2, 1.2), rise.x);
  colour += glow.y * mix(vec3(0.1, 0.5, 0.5), vec3(1.0, 0.1, 0.8), rise.y);

  float hills = -0.74 + 0.08 * sin(2.3 * p.x + 2.0) + 0.03 * sin(6.1 * p.x);
  colour = mix(vec3(0.01, 0.02, 0.04), colour, smoothstep(0.0, 0.008, p.y - hills));
  fragColor = vec4(colour, 1.0);
}
