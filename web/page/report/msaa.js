// The three terms of what multisampling costs: memory, traffic and shading.

import { h, svg, table } from '../ui/dom.js';
import { bytes, change, count, ms, sum } from '../ui/format.js';

/** @import { BySamples, Msaa } from './types.js' */
/** @typedef {Msaa['passes'][number]} MsaaPass */

const SAMPLES = /** @type {const} */ ([1, 4]);

/**
 * @param {BySamples[]} pairs
 * @returns {BySamples}
 */
function total(pairs) {
  const [one, four] = SAMPLES.map((samples) => sum(pairs.map((pair) => pair[samples] ?? 0)));
  return { 1: one, 4: four };
}

/** @param {BySamples} pair */
const growth = (pair) => (pair[1] && pair[4] ? change(pair[4] / pair[1]) : '');

/**
 * @param {string} title
 * @param {BySamples} pair
 * @param {(value: number) => string} format
 * @param {string} remark
 */
function term(title, pair, format, remark) {
  const values = SAMPLES.map((samples) => pair[samples] ?? 0);
  const bars = values.map((value, i) =>
    h(
      'div',
      'term',
      h('span', 'note', `${SAMPLES[i]}\u00d7`),
      svg(
        'svg',
        { class: `ratio ${i === 0 ? 'desk' : 'here'}`, 'aria-hidden': 'true' },
        svg('rect', { class: 'bar', y: 3, width: `${(100 * value) / Math.max(...values)}%`, height: 12, rx: 2 }),
      ),
      h('span', '', format(value)),
    ),
  );
  return values[0] > 0 && h('div', '', h('h3', '', title, ' ', h('small', '', growth(pair))), bars, h('p', 'note', remark));
}

/**
 * @param {Msaa} msaa
 * @param {boolean} isTimed
 */
export function msaaView({ passes: all, total_bytes: memory, frame_ms: time, reason }, isTimed) {
  const passes = all.filter((pass) => pass.memory_bytes[1] !== pass.memory_bytes[4]);
  const desktop = total(all.flatMap(({ bytes_moved: moved }) => [moved.desktop, moved.desktop_resolve]));
  const phone = total(all.map(({ bytes_moved: moved }) => moved.phone));
  /** @param {MsaaPass} pass */
  const row = (pass) => [
    h('span', 'name', pass.name),
    growth(pass.memory_bytes),
    growth(total([pass.bytes_moved.desktop, pass.bytes_moved.desktop_resolve])),
    growth(pass.lanes),
    ...(isTimed ? [growth(pass.time_ms)] : []),
  ];
  return [
    isTimed && [h('p', 'legend desk', 'At the desk'), h('p', 'lead', reason)],
    h(
      'div',
      'terms',
      term('Memory', memory, bytes, 'Counted: all attachments, with the targets that they resolve to.'),
      term('Traffic', desktop, bytes, `Modelled for a desktop. On a phone, which resolves on chip: ${growth(phone)}.`),
      term('Shading', total(all.map(({ lanes }) => lanes)), count, 'Counted: the lanes that run a fragment shader, helpers included.'),
      isTimed && term('Time', time, ms, 'Measured at the desk, with traffic and shading both in it.'),
    ),
    all.length > 1 && passes.length > 0 && table(['Pass', 'memory', 'traffic', 'shading', ...(isTimed ? ['time'] : [])], passes.map(row)),
  ];
}
