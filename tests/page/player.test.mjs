// The page draws what `matiz render` draws.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DEFERRED, assertDraws, pageOf, rendered, untilDrawn, untilIdle, withPage, write } from './harness.mjs';

const SMALL = ['--size', '96x64'];

/** Each quarter shows one texture, so a wrong seed, level, format or flip shows. */
const textures = write(
  'textures.frag',
  `#version 300 es
precision highp float;
uniform sampler2D mipped, halves;
uniform samplerCube sky;
uniform highp sampler3D volume;
uniform vec2 resolution;
out vec4 color;
void main() {
  vec2 uv = gl_FragCoord.xy / resolution;
  ivec2 at = ivec2(gl_FragCoord.xy);
  if (uv.y < 0.5) color = uv.x < 0.5 ? texelFetch(mipped, at / 2, 2) : texelFetch(halves, at, 0);
  else if (uv.x < 0.5) color = textureLod(sky, vec3(uv - 0.501, 0.2), 0.0);
  else color = texelFetch(volume, ivec3(at % 16, 3), 0);
}`,
);
const TEXTURES = [
  'mipped=noise:250x250:rgba8unorm-srgb,mipmap',
  'halves=noise:256x256:rgba16float,nearest',
  'sky=noise:16x16:rgba8unorm,nearest',
  'volume=noise:16x16x16:rg8unorm,nearest',
].flatMap((setting) => ['--texture', setting]);

const kernel = write(
  'kernel.wgsl',
  `struct Item { tint: vec3f, steps: u32 }
@group(0) @binding(0) var<storage, read_write> items: array<Item>;
@group(0) @binding(1) var picture: texture_storage_2d<rgba8unorm, write>;
@compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) {
  let at = id.y * textureDimensions(picture).x + id.x;
  items[at].steps++;
  textureStore(picture, id.xy, vec4f(items[at].tint * f32(items[at].steps) / 8, 1));
}`,
);

const rings = write(
  'rings.glsl',
  `void mainImage(out vec4 color, vec2 pixel) {
  vec2 p = (2.0 * pixel - iResolution.xy) / iResolution.y;
  color = vec4(fract(2.0 * length(p)), pixel / iResolution.xy, 1.0);
}`,
);

/** Every other pixel, counted as GL does from the bottom left. */
function halved({ width, height, data }) {
  const isKept = (pixel) => pixel % 2 === 0 && Math.floor(pixel / width) % 2 === 1;
  return { width: width / 2, height: height / 2, data: data.filter((_, at) => isKept(at >> 2)) };
}

for (const [name, args] of [
  ['textures that it makes from their seeds', [textures, ...TEXTURES, ...SMALL]],
  ['a deferred frame', DEFERRED],
  ['a frame that reads the one before', ['examples/shadertoy/scene.toml', ...SMALL]],
]) {
  test(`both APIs draw ${name}`, async () => {
    const [file, expected] = [pageOf(...args), rendered(...args)];
    for (const [hash, api] of [['#webgpu', /WebGPU/], ['#webgl2', /WebGL2/]]) {
      await withPage(file, { hash }, async (page) => {
        await untilDrawn(page);
        assert.match(await page.textContent('#live-device'), api);
        await assertDraws(page, expected);
      });
    }
  });
}

test('a kernel starts from the same buffer each time, and WebGL2 says why it cannot run it', async () => {
  await withPage(pageOf(kernel, ...SMALL), {}, async (page) => {
    await untilIdle(page);
    await page.getByRole('radio', { name: 'WebGL2' }).click();
    await page.waitForFunction(() => document.getElementById('live-problem').textContent);
    await untilIdle(page);
    assert.match(await page.textContent('#live-problem'), /WebGL2 cannot run the pass "kernel": it has no compute/);
    assert.ok(await page.getByRole('radio', { name: 'WebGPU' }).isChecked());
    await page.selectOption('#live-variant', 'No arithmetic');
    await untilIdle(page);
    await page.selectOption('#live-variant', 'Normal');
    await untilIdle(page);
    await assertDraws(page, rendered(kernel, ...SMALL, '--backend', 'sim'));
  });
});

test('WGSL falls back to WebGL2 where there is no WebGPU', async () => {
  const shader = write(
    'ramp.wgsl',
    '@fragment fn main(@builtin(position) p: vec4f) -> @location(0) vec4f { return vec4f(p.xy / 96, 0, 1); }',
  );
  const before = () => Object.defineProperty(navigator, 'gpu', { value: undefined });
  await withPage(pageOf(shader, ...SMALL), { before }, async (page) => {
    await untilDrawn(page);
    assert.match(await page.textContent('#live-problem'), /WebGPU is not available.*uses WebGL2/);
    await assertDraws(page, rendered(shader, ...SMALL));
  });
});

test("GLSL starts on WebGL2, and runs at the screen's size and in its variants", async () => {
  const screen = { width: 75, height: 100 };
  await withPage(pageOf(rings, ...SMALL), { screen, viewport: { width: 390, height: 800 }, deviceScaleFactor: 2 }, async (page) => {
    await untilIdle(page);
    assert.match(await page.textContent('#live-device'), /WebGL2/);
    await page.selectOption('#live-size', '200\u00d7150, this screen');
    await untilIdle(page);
    await assertDraws(page, rendered(rings, '--size', '200x150'));
    await page.selectOption('#live-variant', 'Half resolution');
    await untilIdle(page);
    await assertDraws(page, halved(rendered(rings, '--size', '200x150')));
    assert.match(await page.textContent('#live-times'), /%[\d.]+\u00a0ms/);
    await page.selectOption('#live-variant', '4 samples');
    await untilIdle(page);
    await assertDraws(page, rendered(rings, '--size', '200x150', '--samples', '4'));
  });
});

test("an experiment's inputs are what the passes before it drew", async () => {
  write('invert.glsl', 'void mainImage(out vec4 c, vec2 p) { c = 1.0 - texture(iChannel0, p / iResolution.xy); }');
  write('ramp.glsl', 'void mainImage(out vec4 c, vec2 p) { c = vec4(p / iResolution.xy, 0.25, 1.0); }');
  const scene = write(
    'scene.toml',
    `version = 1
[[pass]]
shader = "ramp.glsl"
format = "rgba16float"
[[pass]]
shader = "invert.glsl"
bind.iChannel0 = "ramp"
`,
  );
  const args = [scene, '--size', '384x384'];
  const [file, expected] = [pageOf(...args), rendered(...args)];
  for (const hash of ['#webgpu', '#webgl2']) {
    await withPage(file, { hash }, async (page) => {
      await untilDrawn(page);
      // A smooth picture changes little with fewer texels or fewer bits.
      for (const variant of ['Narrower texels', 'Fewer texels']) {
        await page.selectOption('#live-variant', variant);
        await untilIdle(page);
        await assertDraws(page, expected);
      }
    });
  }
});

test('GLSL keeps its precision, and no pipeline is built once timing has started', async () => {
  const shader = write(
    'thrifty.frag',
    `precision mediump float;
uniform lowp vec4 tint;
void main() { highp vec2 exact = gl_FragCoord.xy; gl_FragColor = tint * sin(exact.xyxy); }`,
  );
  const before = () => {
    window.built = [];
    for (const [{ prototype }, name] of [[WebGL2RenderingContext, 'shaderSource'], [GPUDevice, 'createRenderPipelineAsync']]) {
      const build = prototype[name];
      prototype[name] = function (...args) {
        window.built.push({ source: args[1], during: window.matizProgress });
        return build.apply(this, args);
      };
    }
  };
  for (const hash of ['#webgl2', '#webgpu']) {
    await withPage(pageOf(shader, ...SMALL), { hash, before }, async (page) => {
      await untilIdle(page);
      const built = await page.evaluate(() => window.built);
      assert.ok(built.length > 2 && built.every(({ during }) => !during.startsWith('Timing')));
      if (hash === '#webgl2') assert.ok(built.some(({ source }) => /uniform lowp vec4 tint/.test(source)));
      for (const variant of await page.locator('#live-variant option').allTextContents()) {
        await page.selectOption('#live-variant', variant);
        await untilIdle(page);
      }
      assert.equal(await page.evaluate(() => window.built.length), built.length);
    });
  }
});
