// Operations a byte against operations a second, both on logarithmic axes.

import { h, svg } from '../ui/dom.js';
import { count, number } from '../ui/format.js';

/** @import { PassFacts, Rates, Roof } from './types.js' */

const [WIDTH, HEIGHT] = [400, 250];
const PLOT = { left: 46, right: WIDTH - 8, top: 10, bottom: HEIGHT - 38 };

/**
 * Whole decades that hold the values, drawn from `from` to `to`.
 * @param {number[]} values
 * @param {number} from
 * @param {number} to
 */
function logAxis(values, from, to) {
  const low = Math.floor(Math.log10(Math.min(...values)));
  const high = Math.max(Math.ceil(Math.log10(Math.max(...values))), low + 1);
  const step = Math.ceil((high - low) / 6);
  return {
    least: 10 ** low,
    most: 10 ** high,
    ticks: Array.from({ length: Math.floor((high - low) / step) + 1 }, (_, i) => 10 ** (low + i * step)),
    at: (/** @type {number} */ value) => from + ((to - from) * (Math.log10(value) - low)) / (high - low),
  };
}

/**
 * @param {Rates} rates
 * @param {number} intensity
 */
const ceiling = (rates, intensity) => Math.min(rates.flops_per_second, rates.bytes_per_second * intensity);

/**
 * @param {Roof[]} all the first is the one that the passes are set against
 * @param {PassFacts[]} passes
 * @param {PassFacts} chosen
 */
export function roofline(all, passes, chosen) {
  const roofs = all.map((roof) => {
    const rates = (!chosen.counted?.size && roof.compute) || roof.fragment;
    return { ...roof, rates, balance: rates.flops_per_second / rates.bytes_per_second };
  });
  const points = passes.flatMap((pass) => {
    const { counted, measured } = pass;
    if (!counted?.operations) return [];
    const { intensity } = counted.hypothesis;
    const isTimed = roofs[0].isMeasured && measured;
    return [{ pass, intensity, rate: isTimed ? counted.operations / (measured.time_ms / 1000) : ceiling(roofs[0].rates, intensity) }];
  });
  if (!points.some(({ pass }) => pass === chosen)) return h('p', 'note', 'The pass does no arithmetic.');

  const intensities = [...points.map(({ intensity }) => intensity), ...roofs.map(({ balance }) => balance)];
  const x = logAxis(intensities.flatMap((value) => [value / 2, value * 2]), PLOT.left, PLOT.right);
  const rates = [...points.map(({ rate }) => rate / 1.5), ...roofs.flatMap(({ rates }) => [rates.flops_per_second * 2, rates.flops_per_second / 4])];
  const y = logAxis(rates, PLOT.bottom, PLOT.top);

  const lines = roofs.map(({ name, rates, balance }, i) => {
    const start = Math.max(x.least, y.least / rates.bytes_per_second);
    const corners = [start, balance, x.most].map((at) => `${x.at(at)},${y.at(ceiling(rates, at))}`);
    return svg(
      'g',
      { class: i === 0 ? 'roof' : 'roof other' },
      svg('polyline', { points: corners.join(' ') }),
      svg('text', { x: x.at(balance), y: y.at(rates.flops_per_second) - 6, 'text-anchor': 'end' }, name),
    );
  });
  const dots = points
    .sort((a, b) => Number(a.pass === chosen) - Number(b.pass === chosen))
    .map(({ pass, intensity, rate }) =>
      svg(
        'g',
        { class: pass === chosen ? 'dot chosen' : 'dot', transform: `translate(${x.at(intensity)} ${y.at(rate)})` },
        svg('title', {}, `${pass.name}: ${number(intensity)} operations a byte, ${count(rate)} a second`),
        svg('circle', { r: passes.length > 1 ? 8 : 6 }),
        passes.length > 1 && svg('text', { y: 3.5 }, passes.indexOf(pass) + 1),
      ),
    );
  return [
    svg(
      'svg',
      { class: 'roofline', viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: 'img', 'aria-label': chosen.hypothesis },
      x.ticks.map((tick) => [
        svg('line', { class: 'grid', x1: x.at(tick), x2: x.at(tick), y1: PLOT.top, y2: PLOT.bottom }),
        svg('text', { x: x.at(tick), y: PLOT.bottom + 15, 'text-anchor': tick === x.most ? 'end' : 'middle' }, tick < 1 ? number(tick) : count(tick)),
      ]),
      y.ticks.map((tick) => [
        svg('line', { class: 'grid', x1: PLOT.left, x2: PLOT.right, y1: y.at(tick), y2: y.at(tick) }),
        svg('text', { x: PLOT.left - 6, y: y.at(tick) + 4, 'text-anchor': 'end' }, count(tick)),
      ]),
      svg('text', { x: (PLOT.left + PLOT.right) / 2, y: HEIGHT - 5, 'text-anchor': 'middle' }, 'operations for each byte moved'),
      lines,
      dots,
    ),
    h(
      'p',
      'note',
      'Operations a second. Under the slope of a roof memory is the limit, and under its flat part arithmetic. ',
      roofs[0].isMeasured ? 'The desk\u2019s roof was measured.' : 'With no times, a pass is drawn on the roof that would limit it.',
    ),
  ];
}
