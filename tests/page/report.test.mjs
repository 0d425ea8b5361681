// What the report says, and that it says it to everyone.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { DEFERRED, assertDraws, embedded, matiz, output, pageOf, rendered, resultOf, untilIdle, withPage, write } from './harness.mjs';

const SMALL = ['--size', '64x48'];
const NO_DRIVERS = { VK_ICD_FILENAMES: '/nonexistent', __EGL_VENDOR_LIBRARY_FILENAMES: '/nonexistent' };

const marcher = write(
  'marcher.glsl',
  `void mainImage(out vec4 color, vec2 pixel) {
  color = pixel.xyxy;
  if (fract(pixel.x * 0.5) < 0.5) color += 1.0;
  for (int i = 0; i < 200; i++) color = sin(color * 1.7 + color.yzwx);
  color.x = sqrt(pixel.x - 2.0);
}`,
);

const overflow = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);

test("the answer comes first, and the device's result stands beside the desk's and in `compare`", async () => {
  const file = output('html', ['report', marcher, '--size', '128x96']);
  let here;
  await withPage(file, { hash: '#run', viewport: { width: 390, height: 800 } }, async (page) => {
    assert.equal(await page.textContent('h1'), 'This pass is limited by arithmetic.');
    assert.match(await page.textContent('#pass .experiments'), /No arithmetic0\.\d\d/);
    assert.equal(await page.locator('.roofline .dot').count(), 1);
    // 128 x 96 pixels of 4 bytes, and at four samples five times that with the resolve target.
    assert.match(await page.textContent('#msaa'), /Memory \+400%1\u00d749\.2\u00a0kB4\u00d7246\u00a0kB.*Traffic.*Shading.*Time/);
    here = await resultOf(page);
    assert.match(await page.textContent('#live-result .pair'), /^This device.*compute.*The desk.*compute/);
    assert.equal(await overflow(page), 0);
  });
  const desk = write('desk.json', matiz(['diagnose', marcher, ...SMALL, '--json']));
  const { b, passes } = JSON.parse(matiz(['compare', desk, write('here.json', JSON.stringify(here)), '--json']));
  assert.deepEqual([b.command, b.input], ['diagnose', marcher]);
  assert.equal(passes[0].figures.time_ms.b, here.passes[0].time_ms);
});

test('with no driver it holds what the simulator gives', async () => {
  const file = output('html', ['report', marcher, ...SMALL, '--optimize'], NO_DRIVERS);
  const { diagnose, count, check } = embedded(file, 'report');
  assert.equal(diagnose, undefined);
  assert.deepEqual(count.passes, JSON.parse(matiz(['count', marcher, ...SMALL, '--json'])).passes);
  assert.deepEqual(check.findings, JSON.parse(matiz(['check', marcher, ...SMALL, '--json'])).findings);
  await withPage(file, {}, async (page) => {
    assert.equal(await page.textContent('h1'), 'This pass is probably limited by arithmetic.');
    const lines = await page.locator('#pass .line').allTextContents();
    assert.match(lines[2], /100% of waves diverge/);
    assert.match(lines[3], /^(9\d|100)%4 +for/);
    assert.match(lines[4], /sqrt.*96 lanes met a square root outside its domain/);
    assert.match(await page.textContent('#findings'), /undefined-result.*marcher\.glsl:5color\.x = sqrt/);
    assert.match(await page.textContent('#assumed'), /Left out the rewrites: they are proved on a device/);
    const overlay = page.locator('.overlay');
    await page.getByRole('radio', { name: 'Hazards' }).click();
    assert.match(await overlay.getAttribute('alt'), /hazard/);
    assert.equal(await overlay.evaluate((image) => image.decode().then(() => image.naturalWidth)), 64);
  });
});

test('the keyboard moves along the passes, at both widths and in both schemes', async () => {
  const file = pageOf(...DEFERRED);
  for (const [width, colorScheme, paper] of [[390, 'dark', /23, 23, 23/], [1280, 'light', /252, 251, 249/]]) {
    const before = () => (window.DecompressionStream = undefined);
    await withPage(file, { viewport: { width, height: 800 }, colorScheme, before }, async (page) => {
      assert.equal(await page.locator('#frame .thumbnail img').count(), 6);
      await page.locator('#frame input').first().click();
      await page.keyboard.press('ArrowRight');
      assert.equal(await page.textContent('#pass h2'), 'Pass 2: gbuffer');
      assert.match(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), paper);
      assert.equal(await overflow(page), 0);
      // The report does not depend on the player.
      assert.match(await page.textContent('#live'), /This browser cannot play the frame/);
    });
  }
});

test('names and sources stay text', async () => {
  const markup = '</script><!--<script><img src=x onerror="window.ran=1"> {report} \u2028 &amp;';
  const shader = write('<img src=x>{0}.glsl', `/* ${markup} */\nvoid mainImage(out vec4 c, vec2 p) { c = sin(p.xyxy); }`);
  const scene = write('names.toml', `version = 1\n[[pass]]\nname = ${JSON.stringify(markup)}\nshader = ${JSON.stringify(shader)}\n`);
  await withPage(pageOf(scene, ...SMALL), { hash: '#run' }, async (page) => {
    assert.equal((await resultOf(page)).passes[0].name, markup);
    assert.ok((await page.textContent('#pass .listing')).includes(markup));
    assert.ok((await page.textContent('#live-result')).includes(markup));
    assert.equal(await page.locator('img[src=x]').count(), 0);
  });
});

test('a proved rewrite is shown as a diff, and plays at any size', async () => {
  const shader = write(
    'tinted.glsl',
    `void mainImage(out vec4 color, vec2 p) {
  vec3 tint = vec3(0.1, 0.2, 0.3) + iTime;
  for (int i = 0; i < 200; ++i) tint = 0.6 * sin(tint.yzx + 0.3) + 0.2 * cos(tint);
  color = vec4(tint * fract(3.0 * p.xyx / iResolution.xyy), 1);
}`,
  );
  const file = output('html', ['report', shader, '--size', '128x96', '--optimize']);
  await withPage(file, { screen: { width: 80, height: 50 }, viewport: { width: 390, height: 800 } }, async (page) => {
    assert.match(await page.textContent('#rewrites'), /times as fast.*hoist.*tinted\.glsl:\d/);
    assert.match((await page.locator('#rewrites .removed').allTextContents()).join('\n'), /^- +for \(int i = 0; i < 200/m);
    await page.selectOption('#live-variant', 'Optimised');
    await untilIdle(page);
    await assertDraws(page, rendered(shader, '--size', '128x96'));
    await page.selectOption('#live-size', '80\u00d750, this screen');
    await untilIdle(page);
    await assertDraws(page, rendered(shader, '--size', '80x50'));
    assert.equal(await overflow(page), 0);
  });
});

test("a shader's page is under 2 MB, and the deferred example's under 20", () => {
  // Its picture, its heat maps and its 16 MB texture are all noise, which does not compress.
  const shader = write(
    'noise.glsl',
    `void mainImage(out vec4 c, vec2 p) {
  c = texelFetch(iChannel0, ivec2(p), 0);
  if (c.a < 0.03) c.r = sqrt(c.g - 0.5);
}`,
  );
  const noisy = pageOf(shader, '--size', '1024x576', '--texture', 'iChannel0=noise:1024x1024:rgba32float');
  assert.ok(embedded(noisy, 'report').passes[0].maps.length >= 3);
  assert.ok(fs.statSync(noisy).size < 2e6);
  assert.ok(fs.statSync(pageOf(...DEFERRED)).size < 20e6);
});

test('it refuses an output that is no page', () => {
  assert.throws(() => output('png', ['report', marcher]), { status: 2, stderr: /must end in \.html/ });
});
