// Makes pages with the program, and opens them from files in one Chromium.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import zlib from 'node:zlib';
import { chromium } from 'playwright-core';

const FLAGS = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
  '--disable-background-networking',
];

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'matiz-page-'));
let browser;
let files = 0;

export async function cleanUp() {
  await browser?.close();
  fs.rmSync(folder, { recursive: true });
}

export function matiz(args, environment = {}) {
  return execFileSync(process.env.MATIZ ?? 'build/bin/matiz', args, {
    encoding: 'utf8',
    env: { ...process.env, ...environment },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
}

export function write(name, text) {
  fs.writeFileSync(path.join(folder, name), text);
  return path.join(folder, name);
}

/** Runs a command that writes one file, and gives its path. */
export function output(extension, args, environment) {
  const file = path.join(folder, `${files++}.${extension}`);
  matiz([...args, '-o', file], environment);
  return file;
}

const pages = new Map();

/** The simulator is the quickest way to a page, and the player's part of it is the same. */
export function pageOf(...args) {
  const key = JSON.stringify(args);
  if (!pages.has(key)) pages.set(key, output('html', ['report', ...args, '--backend', 'sim']));
  return pages.get(key);
}

/** Drivers snap vertices differently, and at a smaller size too many pixels lie on an edge. */
export const DEFERRED = ['examples/deferred/scene.toml', '--view', 'close', '--size', '320x180'];

/** The JSON in a page: its 'report' or its 'method'. */
export function embedded(file, name) {
  return JSON.parse(new RegExp(`id="matiz-${name}">(.*?)</script>`).exec(fs.readFileSync(file, 'utf8'))[1]);
}

/** Gives `use` the open page, and then requires a clean console and no request. */
export async function withPage(file, { hash = '', before, tolerated, ...context }, use) {
  browser ??= await chromium.launch({
    executablePath: process.env.MATIZ_BROWSER ?? '/usr/bin/chromium',
    args: FLAGS,
  });
  const page = await browser.newPage(context);
  const noise = [];
  page.on('console', (message) => tolerated?.test(message.text()) || noise.push(message.text()));
  page.on('pageerror', (error) => noise.push(error.stack));
  page.on('request', (request) => /^(file|data|blob):/.test(request.url()) || noise.push(request.url()));
  page.setDefaultTimeout(90_000);
  try {
    if (before) await page.addInitScript(before);
    await page.goto(pathToFileURL(file) + hash);
    await use(page);
    assert.deepEqual(noise, []);
  } finally {
    await page.close();
  }
}

export async function untilDrawn(page) {
  await page.waitForFunction(() => window.matizError || document.getElementById('live-device')?.textContent);
  assert.equal(await page.evaluate(() => window.matizError), undefined);
}

export async function untilIdle(page) {
  await page.waitForFunction(
    () => window.matizError || (window.matizProgress && !document.getElementById('live-status').textContent),
    null,
    { polling: 200 },
  );
}

export async function resultOf(page) {
  await page.waitForFunction(() => window.matizResult ?? window.matizError, null, { polling: 200 });
  assert.equal(await page.evaluate(() => window.matizError), undefined);
  return page.evaluate(() => window.matizResult);
}

/** Reads the 8-bit RGBA files that `matiz render` and a canvas write. */
function decodePng(png) {
  const [width, height] = [png.readUInt32BE(16), png.readUInt32BE(20)];
  const chunks = [];
  for (let at = 8; at < png.length; at += png.readUInt32BE(at) + 12) {
    if (png.toString('latin1', at + 4, at + 8) !== 'IDAT') continue;
    chunks.push(png.subarray(at + 8, at + 8 + png.readUInt32BE(at)));
  }
  const rows = zlib.inflateSync(Buffer.concat(chunks));
  const stride = 4 * width;
  const data = new Uint8Array(stride * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0, at = y * stride; x < stride; x++, at++) {
      const left = x < 4 ? 0 : data[at - 4];
      const up = data[at - stride] ?? 0;
      const corner = x < 4 ? 0 : (data[at - stride - 4] ?? 0);
      const off = (value) => Math.abs(left + up - corner - value);
      const paeth = [left, up, corner].reduce((best, value) => (off(value) < off(best) ? value : best));
      data[at] = rows[at + y + 1] + [0, left, up, (left + up) >> 1, paeth][rows[y * (stride + 1)]];
    }
  }
  return { width, height, data };
}

async function livePicture(page) {
  const url = await page.evaluate(() => document.querySelector('#live canvas').toDataURL());
  return decodePng(Buffer.from(url.split(',')[1], 'base64'));
}

export const rendered = (...args) => decodePng(fs.readFileSync(output('png', ['render', ...args])));

/** The live panel shows `expected`: 99% of its pixels are within 2/255. */
export async function assertDraws(page, expected) {
  const { width, height, data } = await livePicture(page);
  assert.deepEqual([width, height], [expected.width, expected.height]);
  let matching = 0;
  for (let at = 0; at < data.length; at += 4) {
    matching += [0, 1, 2].every((c) => Math.abs(data[at + c] - expected.data[at + c]) <= 2);
  }
  assert.ok(matching >= 0.99 * width * height, `${matching / (width * height)} of the pixels match`);
}
