@group(0) @binding(0) var<storage, read> counts: array<u32>;
@group(0) @binding(1) var<uniform> resolution: vec2f;

@fragment
fn main(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
  let point = (2 * pixel.xy - resolution) / (resolution.y * vec2f(1.5, 1));
  let density = select(0, f32(counts[cellOf(point)]), abs(point.x) < 1);
  let light = vec3f(0.002, 0.003, 0.01) + 1 - exp(-density * vec3f(0.03, 0.011, 0.004));
  return vec4f(sqrt(light), 1);
}
