# Makes, in the working folder, the files that the manual's commands name as the reader's own.

ln -s "$ROOT/examples" examples
cp examples/shadertoy/* .
cp examples/planet.glsl clouds.glsl
cp "$ROOT/tests/capture/version1.matiz" frame.matiz
mkdir shaders && cp examples/fill.glsl shaders

for picture in scene.png wood.png stone.jpg; do
  matiz render examples/fill.glsl -o picture.png && mv picture.png $picture
done
printf 'four' >mesh.bin

printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n' >head.obj
tee robot.glb >statue.glb <<'END'
{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
 "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
 "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3}],
 "bufferViews": [{"buffer": 0, "byteLength": 36}],
 "buffers": [{"byteLength": 36,
   "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]}
END

echo 'void main() { gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }' |
  tee water.vert fur.vert >toon.vert
echo 'void main() { gl_FragColor = vec4(gl_FragCoord.z); }' | tee water.frag fur.frag skin.frag >lit.frag
chunks=node_modules/three/src/renderers/shaders/ShaderChunk
mkdir -p $chunks
echo 'uniform vec4 lights[NUM_POINT_LIGHTS];' >$chunks/lights.glsl
printf '#include <lights>\nvoid main() { gl_FragColor = lights[1]; }\n' >toon.frag
echo 'uniform sampler2D tDiffuse; uniform float radius;
void main() { gl_FragColor = texture2D(tDiffuse, gl_FragCoord.xy / radius); }' >blur.frag
echo 'uniform sampler2D source; uniform float exposure;
void main() { gl_FragColor = exposure * texture2D(source, vec2(0.5)); }' >tonemap.frag

cat >everything.wgsl <<'END'
struct Light { color: vec3f }
struct Values { radius: f32, tint: vec3f, lights: array<Light, 2>, toShadow: mat4x4f }
@group(0) @binding(0) var<uniform> values: Values;
@group(0) @binding(1) var mySampler: sampler;
@group(0) @binding(2) var source: texture_2d<f32>;
@group(0) @binding(3) var iChannel1: texture_2d<f32>;
@group(0) @binding(4) var history: texture_2d<f32>;
@group(0) @binding(5) var wood: texture_2d<f32>;
@group(0) @binding(6) var grain: texture_2d<f32>;
@group(1) @binding(0) var<storage> mesh: array<f32>;
@group(1) @binding(1) var<storage> sums: array<f32>;
@group(1) @binding(2) var<storage> points: array<f32>;
fn at(t: texture_2d<f32>) -> vec4f { return textureSample(t, mySampler, vec2f(0.5)); }
@fragment fn main() -> @location(0) vec4f {
  let read = at(source) + at(iChannel1) + at(history) + at(wood) + at(grain);
  return read * values.radius + mesh[0] + sums[0] + points[0];
}
END

matiz diagnose scene.toml --json >after.json
matiz diagnose clouds.glsl --json >phone.json
