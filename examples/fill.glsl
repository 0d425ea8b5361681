// matiz diagnose examples/fill.glsl
//
// The sky at dusk, as one curve through three colours. The shader is nearly free, so what is left
// is the cost of making fragments and writing them: fill limits it.

const vec3 HORIZON = vec3(1.00, 0.76, 0.42);
const vec3 HAZE = vec3(0.98, 0.22, 0.52);
const vec3 ZENITH = vec3(0.07, 0.12, 0.40);

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  float height = dot(fragCoord / iResolution.xy, vec2(0.2, 0.8));
  fragColor = vec4(mix(mix(HORIZON, HAZE, height), mix(HAZE, ZENITH, height), height), 1.0);
}
