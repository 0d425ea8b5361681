// matiz diagnose examples/arithmetic.glsl
//
// A gyroid sphere with a glowing heart, found by marching rays through a distance field. It reads
// no texture, and each pixel evaluates the field dozens of times: arithmetic limits it.

const vec3 SUN = vec3(-0.57, 0.74, 0.36);
const vec3 EMBER = vec3(1.0, 0.30, 0.06);
const float FLOOR = -1.08;

mat2 rotation(float angle) {
  float c = cos(angle), s = sin(angle);
  return mat2(c, s, -s, c);
}

// The intersection of two shapes, with its edge rounded.
float carve(float a, float b, float radius) {
  float overlap = max(radius - abs(a - b), 0.0);
  return max(a, b) + 0.25 * overlap * overlap / radius;
}

// The distance to a hollow ball, of which only what lies on a gyroid is left.
float sculpture(vec3 p) {
  p.xz *= rotation(0.2 * iTime);
  float shell = abs(length(p) - 0.95) - 0.06;
  float gyroid = abs(dot(sin(8.0 * p), cos(8.0 * p.zxy))) / 12.0 - 0.035;
  return carve(shell, gyroid, 0.05);
}

vec3 normalAt(vec3 p) {
  vec2 e = vec2(0.001, 0.0);
  vec3 nearby = vec3(sculpture(p + e.xyy), sculpture(p + e.yxy), sculpture(p + e.yyx));
  return normalize(nearby - sculpture(p));
}

// How much light gets to p along a ray. Near misses make the penumbra.
float shadow(vec3 p, vec3 toLight, float reach) {
  float light = 1.0, t = 0.02;
  for (int i = 0; i < 32 && t < reach; i++) {
    float d = sculpture(p + t * toLight);
    light = min(light, 0.5 + 6.0 * d / t);
    t += max(d, 0.03);
  }
  return smoothstep(0.0, 1.0, light);
}

vec3 sky(vec3 ray) {
  vec3 night = mix(vec3(0.001, 0.003, 0.012), vec3(0.05, 0.13, 0.24), smoothstep(-0.1, 0.9, ray.y));
  return night + vec3(1.6, 2.0, 2.4) * smoothstep(0.88, 0.97, dot(ray, SUN));
}

// The light of the heart, which sits at the origin.
vec3 heartLight(vec3 p, vec3 normal) {
  return 3.0 * EMBER * max(dot(normal, -normalize(p)), 0.0) / dot(p, p);
}

vec3 shadeSculpture(vec3 p, vec3 ray) {
  vec3 normal = normalAt(p);
  float fresnel = 0.06 + 0.94 * pow(clamp(1.0 + dot(ray, normal), 0.0, 1.0), 4.0);
  float sun = max(dot(normal, SUN), 0.0) * shadow(p + 0.01 * normal, SUN, 2.0);
  vec3 glaze = vec3(0.01, 0.2, 0.3);
  return glaze * (1.3 * sun + 0.10 + 0.08 * normal.y) + 0.45 * heartLight(p, normal) +
         4.0 * fresnel * sky(reflect(ray, normal));
}

vec3 shadeFloor(vec3 p, vec3 ray) {
  vec3 heart = heartLight(p, vec3(0.0, 1.0, 0.0)) * shadow(p, -normalize(p), length(p) - 0.8);
  vec3 lit = 0.3 * heart / length(p) + vec3(0.003, 0.012, 0.03);
  return mix(sky(ray), lit, exp(-0.04 * dot(p.xz, p.xz)));
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  vec2 uv = (2.0 * fragCoord - iResolution.xy) / iResolution.y;
  vec3 eye = vec3(0.0, -0.15, 4.2), ray = normalize(vec3(uv, -3.2));
  eye.yz *= rotation(0.3);
  ray.yz *= rotation(0.3);

  float toFloor = ray.y < 0.0 ? (FLOOR - eye.y) / ray.y : 100.0;
  float far = min(toFloor, 5.5), t = 3.0;
  for (int i = 0; i < 64 && t < far; i++) {
    float d = sculpture(eye + t * ray);
    if (d < 0.001) break;
    t += d;
  }

  vec3 colour;
  if (t < far) {
    colour = shadeSculpture(eye + t * ray, ray);
  } else {
    t = toFloor;
    colour = shadeFloor(eye + t * ray, ray);
  }

  // Haze round the heart: brighter the closer the ray passes, and dimmed where it stops short.
  float nearest = -dot(eye, ray), miss = length(eye + nearest * ray);
  colour += 0.3 * EMBER * smoothstep(-0.9, 0.5, t - nearest) * exp(-2.4 * miss) / (miss + 0.02);

  fragColor = vec4(pow(1.0 - exp(-1.4 * colour), vec3(1.0 / 2.2)), 1.0);
}
