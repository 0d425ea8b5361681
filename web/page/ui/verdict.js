// A pass's verdict and its experiments, alike for the desk's result and for this device's.

import { h, svg } from './dom.js';
import { capitalized } from './format.js';

/** @import { Conclusion, ExperimentResult, Method } from '../study/types.js' */

/** @type {Record<string, string>} */
const LIMITS = {
  arithmetic: 'arithmetic',
  bandwidth: 'memory bandwidth',
  locality: 'cache misses',
  'texture-rate': 'the number of texture reads',
  geometry: 'its geometry',
  fill: 'the pixels that it fills',
  overhead: 'the fixed cost of a pass',
};

/**
 * Follows "is limited by".
 * @param {Conclusion} conclusion
 */
export function limitOf({ verdict, cause }) {
  return verdict === 'both' ? 'arithmetic and memory together' : cause && (LIMITS[cause] ?? cause);
}

/** @param {Conclusion} conclusion */
export function verdictTag({ verdict, cause }) {
  const text = verdict === 'neither' ? cause : verdict === 'memory' ? `memory: ${cause}` : verdict;
  return h('span', `tag ${verdict}`, text);
}

/**
 * @param {ExperimentResult | undefined} result
 * @param {number} most the ratio at the right edge
 * @param {string} kind
 */
function ratioBar(result, most, kind) {
  if (typeof result?.ratio !== 'number') return h('span', 'absent', result ? capitalized(result.reason ?? '') : 'Not needed');
  /** @param {number} ratio */
  const x = (ratio) => `${(100 * Math.min(ratio, most)) / most}%`;
  const [low, high] = result.interval ?? [result.ratio, result.ratio];
  const range = `${low.toFixed(2)}\u2013${high.toFixed(2)}`;
  return [
    svg(
      'svg',
      { class: `ratio ${kind}`, 'aria-hidden': 'true' },
      svg('rect', { class: 'bar', y: 3, width: x(result.ratio), height: 12, rx: 2 }),
      svg('line', { class: 'one', x1: x(1), x2: x(1), y1: -5, y2: 23 }),
      svg('line', { class: 'whisker', x1: x(low), x2: x(high), y1: 9, y2: 9 }),
      [low, high].map((end) => svg('line', { class: 'whisker', x1: x(end), x2: x(end), y1: 6, y2: 12 })),
    ),
    h('span', 'value', result.ratio.toFixed(2), h('small', '', range)),
  ];
}

/**
 * Each experiment's time as a share of the normal time.
 * @param {Method} method
 * @param {{ kind: string, experiments: Record<string, ExperimentResult> }[]} series
 */
export function experimentChart(method, series) {
  const ratios = series.flatMap(({ experiments }) => Object.values(experiments).map(({ ratio }) => ratio ?? 0));
  const most = Math.min(Math.max(1.2, 1.08 * Math.max(...ratios)), 2.5);
  const shown = method.experiments.filter(({ key }) => series.some(({ experiments }) => key in experiments));
  const ran = shown.filter(({ key }) => series.some(({ experiments }) => typeof experiments[key]?.ratio === 'number'));

  const skipped = shown
    .filter((row) => !ran.includes(row))
    .map(({ key, label }) => `${capitalized(label)}: ${series.map(({ experiments }) => experiments[key]?.reason).find(Boolean)}.`);
  return [
    h(
      'dl',
      'experiments',
      ran.map(({ key, label }) =>
        h('div', '', h('dt', '', capitalized(label)), series.map(({ kind, experiments }) => h('dd', '', ratioBar(experiments[key], most, kind)))),
      ),
    ),
    h('p', 'note', 'Time as a share of the normal time, which is the dashed line, with a 95% interval.'),
    skipped.length > 0 && h('details', 'note', h('summary', '', `${skipped.length} not run`), h('ul', 'advice flush', skipped.map((text) => h('li', '', text)))),
  ];
}
