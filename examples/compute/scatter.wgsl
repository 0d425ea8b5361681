@group(0) @binding(0) var<storage, read_write> counts: array<atomic<u32>>;
@group(0) @binding(1) var<uniform> shape: vec4f;

// Clifford Pickover's map.
fn next(p: vec2f) -> vec2f {
  return sin(shape.xy * p.yx) + shape.zw * cos(shape.xy * p);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  var p = vec2f(f32(id.x % 128), f32(id.x / 128)) / 128;
  for (var i = 0; i < 16; i++) {
    p = next(p);
  }
  for (var i = 0; i < 256; i++) {
    p = next(p);
    atomicAdd(&counts[cellOf(p / (1 + abs(shape.zw)))], 1);
  }
}
