// The diagnosis in the browser, under the clocks that real devices have.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { pageOf, resultOf, untilIdle, withPage, write } from './harness.mjs';

const sines = (rounds) =>
  write(
    `sines${rounds}.glsl`,
    `void mainImage(out vec4 color, vec2 pixel) {
  color = pixel.xyxy;
  for (int i = 0; i < ${rounds}; i++) color = sin(color * 1.7 + color.yzwx);
}`,
  );

const heavyPage = () => pageOf(sines(200), '--size', '64x64');

/** As Chrome gives them without its developer flags. */
function roundTimestamps() {
  const { getMappedRange } = GPUBuffer.prototype;
  GPUBuffer.prototype.getMappedRange = function (...range) {
    const bytes = getMappedRange.apply(this, range);
    if (this.usage & GPUBufferUsage.MAP_READ && this.size < 1024) {
      new BigUint64Array(bytes).forEach((stamp, i, stamps) => (stamps[i] = stamp & ~0xffffn));
    }
    return bytes;
  };
}

function hideTimers() {
  const { has } = GPUSupportedFeatures.prototype;
  GPUSupportedFeatures.prototype.has = function (name) {
    return name !== 'timestamp-query' && has.call(this, name);
  };
  const { getExtension } = WebGL2RenderingContext.prototype;
  WebGL2RenderingContext.prototype.getExtension = function (name) {
    return name.includes('timer_query') ? null : getExtension.call(this, name);
  };
}

function zeroTimestamps() {
  GPUCommandEncoder.prototype.resolveQuerySet = () => {};
}

for (const [name, api, before, clock] of [
  ['WebGPU', 'webgpu', undefined, 'device'],
  ['WebGL2', 'webgl2', undefined, 'device'],
  ['WebGPU with rounded timestamps', 'webgpu', roundTimestamps, 'device'],
  ['WebGPU with timestamps of zero', 'webgpu', zeroTimestamps, 'host'],
  ['WebGPU with no timer', 'webgpu', hideTimers, 'host'],
  ['WebGL2 with no timer', 'webgl2', hideTimers, 'host'],
]) {
  test(`heavy arithmetic is called compute on ${name}`, async () => {
    await withPage(heavyPage(), { hash: `#run&${api}`, before }, async (page) => {
      const { schema, device, assumed, passes } = await resultOf(page);
      assert.deepEqual([schema, device.backend, device.software, Array.isArray(assumed)], [1, api, true, true]);
      const [{ verdict, cause, time_ms: ms, interval_ms: interval, experiments, timing, advice }] = passes;
      assert.deepEqual([verdict, cause, timing.clock], ['compute', 'arithmetic', clock]);
      assert.ok(interval[0] <= ms && ms <= interval[1] && interval[0] > 0);
      assert.deepEqual(experiments.fewer_texels, { ratio: null, reason: 'the pass reads no texture' });
      assert.match(advice[0], /"no arithmetic" saved \d+%/);
      if (before === roundTimestamps) assert.equal(timing.tick_ns, 65536);
    });
  });
}

test('the button diagnoses, and the result is saved or copied as JSON', async () => {
  await withPage(heavyPage(), {}, async (page) => {
    await page.getByRole('button', { name: 'Diagnose on this device' }).press('Enter');
    const result = await resultOf(page);
    const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Save JSON').click()]);
    assert.deepEqual(JSON.parse(fs.readFileSync(await download.path(), 'utf8')), result);
    await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await page.getByText('Copy JSON').click();
    await page.getByText('Copied.').waitFor();
    assert.deepEqual(JSON.parse(await page.evaluate(() => navigator.clipboard.readText())), result);
  });
});

test('a slow pass is cut into short submissions', async () => {
  // The host's clock runs fifty times as fast, and the rows of each draw are noted.
  const before = () => {
    const now = performance.now.bind(performance);
    performance.now = () => 50 * now();
    const { setScissorRect } = GPURenderPassEncoder.prototype;
    GPURenderPassEncoder.prototype.setScissorRect = function (...rect) {
      window.lastRows = rect[3];
      setScissorRect.apply(this, rect);
    };
  };
  await withPage(pageOf(sines(100), '--size', '256x256'), { hash: '#webgpu', before }, async (page) => {
    await untilIdle(page);
    assert.ok((await page.evaluate(() => window.lastRows)) <= 128);
    assert.match(await page.textContent('#live-times'), /\d\u00a0ms/);
  });
});

function offerLoss() {
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    const device = await requestDevice.call(this, descriptor);
    window.lose = () => device.destroy();
    return device;
  };
  const { fenceSync } = WebGL2RenderingContext.prototype;
  WebGL2RenderingContext.prototype.fenceSync = function (...args) {
    window.lose = () => this.getExtension('WEBGL_lose_context').loseContext();
    return fenceSync.apply(this, args);
  };
}

for (const api of ['webgpu', 'webgl2']) {
  test(`a lost device gives a message on ${api}, and the next try opens a new one`, async () => {
    await withPage(heavyPage(), { hash: `#run&${api}`, before: offerLoss, tolerated: /CONTEXT_LOST/ }, async (page) => {
      await page.waitForFunction(() => /round/.test(window.matizProgress) && !window.lose());
      await page.getByRole('alert').getByText('The browser took the GPU away').waitFor();
      assert.equal(await page.evaluate(() => window.matizResult), undefined);
      await page.selectOption('#live-variant', 'No arithmetic');
      await untilIdle(page);
      assert.equal(await page.textContent('#live-problem'), '');
      assert.match(await page.textContent('#live-times'), /\d\u00a0ms/);
    });
  });
}
