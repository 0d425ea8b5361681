// Three aligned reads and one write for each invocation.
@group(0) @binding(0) var iChannel0: texture_2d<f32>;
@group(0) @binding(1) var iChannel1: texture_2d<f32>;
@group(0) @binding(2) var iChannel2: texture_2d<f32>;
@group(0) @binding(3) var result: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let sum = textureLoad(iChannel0, id.xy, 0) + textureLoad(iChannel1, id.xy, 0) + textureLoad(iChannel2, id.xy, 0);
  textureStore(result, id.xy, sum / 3);
}
