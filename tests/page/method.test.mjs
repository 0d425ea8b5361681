// The parts that need no browser.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { codecOf } from '../../web/page/player/texels.js';
import { judge } from '../../web/page/study/judge.js';
import { median } from '../../web/page/study/statistics.js';
import { embedded, pageOf } from './harness.mjs';

test('the interval of a median leaves out what the binomial allows', () => {
  const upTo = (count) => Array.from({ length: count }, (_, i) => count - i);
  assert.deepEqual(median(upTo(6)), { value: 3.5, low: 1, high: 6 });
  assert.deepEqual(median(upTo(9)), { value: 5, low: 2, high: 8 });
  assert.deepEqual(median(upTo(100)), { value: 50.5, low: 40, high: 61 });
});

test('texels have the bits that their formats define', () => {
  const cases = [
    ['rgba8snorm', 'snorm', 4, [1, -1, 0, 64 / 127], '7f810040'],
    ['bgra8unorm-srgb', 'srgb', 4, [1, 0, 0.21586050011389926, 0.2], '8000ff33'],
    ['rg16float', 'float', 2, [-2, 2 ** -24, 0, 1], '00c00100'],
    ['rg16sint', 'sint', 2, [-32768, 5, 0, 1], '00800500'],
    ['r32uint', 'uint', 1, [2 ** 32 - 1, 0, 0, 1], 'ffffffff'],
    ['rgb10a2unorm', 'unorm', 4, [1, 0, 1, 1 / 3], 'ff03f07f'],
    ['rg11b10ufloat', 'float', 3, [1, 2, 0.5, 1], 'c0032070'],
    ['depth24plus-stencil8', 'depth', 2, [1, 7, 0, 1], 'ffffff07'],
  ];
  for (const [name, encoding, channels, texel, hex] of cases) {
    const codec = codecOf(name, { encoding, channels, bytes: 4 });
    const data = new DataView(new ArrayBuffer(4));
    const decoded = new Float64Array(4);
    codec.encode(data, 0, Float64Array.from(texel));
    codec.decode(data, 0, decoded);
    assert.equal(Buffer.from(data.buffer).toString('hex'), hex, name);
    texel.forEach((value, i) => assert.ok(Math.abs(decoded[i] - value) < 1e-12, name));
  }
});

test("the page's rules give the known verdicts of measured passes", () => {
  const { rules } = embedded(pageOf('examples/fill.glsl', '--size', '8x8'), 'method');
  const judged = (ratios, margin = 0.01) =>
    judge(rules, ({ experiment, against }) => {
      if (ratios[experiment] === null) return 'absent';
      const value = ratios[experiment] / (against ? ratios[against] : 1);
      return Number.isNaN(value) ? 'not run' : { value, low: value - margin, high: value + margin };
    });
  const causeOf = (ratios) => judged({ control: 1, ...ratios }).rule.cause;

  assert.equal(causeOf({ no_arithmetic: 0.13, fewer_texels: null }), 'arithmetic');
  assert.equal(causeOf({ no_arithmetic: 1, fewer_texels: 0.39, narrower_texels: 0.96 }), 'locality');
  assert.equal(causeOf({ no_arithmetic: 1, fewer_texels: 0.39, narrower_texels: 0.61 }), 'bandwidth');
  assert.equal(judged({ control: 1.3 }).rule.verdict, 'inconclusive');
  const textureless = { control: 1, fewer_texels: null, no_arithmetic_fewer_texels: null };
  assert.equal(judged({ ...textureless, no_arithmetic: 1 }).missing.experiment, 'double_arithmetic');
  const open = judged({ control: 1, no_arithmetic: 0.1, fewer_texels: 0.8 }, 0.05);
  assert.equal(open.undecided.experiment, 'fewer_texels');
});
