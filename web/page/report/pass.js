import { h, table } from '../ui/dom.js';
import { bytes, count, ms, number, percent } from '../ui/format.js';
import { experimentChart, verdictTag } from '../ui/verdict.js';
import { heatMaps } from './heat.js';
import { roofline } from './roofline.js';
import { annotatedSource } from './source.js';

/** @import { Child } from '../ui/dom.js' */
/** @import { Method } from '../study/types.js' */
/** @import { PassCount, PassFacts, Report } from './types.js' */

const MOST_RESOURCES = 4;

/**
 * @param {string} title
 * @param {Child} content
 */
const block = (title, content) => content && h('div', 'block', h('h3', '', title), content);

/** @param {PassCount} pass */
function computeTable(pass) {
  const lanes = pass.fragments + pass.helper_lanes;
  /** @type {([string, string] | false)[]} */
  const rows = [
    ['Operations', count(pass.operations)],
    pass.lost_operations > 0 && ['Lost to divergence', `${percent(pass.lost_operations / (pass.operations + pass.lost_operations))} of lanes`],
    pass.compute_invocations > 0 && ['Invocations', count(pass.compute_invocations)],
    pass.triangles > 2 && ['Triangles', count(pass.triangles)],
    pass.triangles > 2 && ['Vertices shaded', count(pass.vertex_invocations)],
    lanes > 0 && ['Fragments', count(pass.fragments)],
    lanes > 0 && ['Helper lanes', `${percent(pass.helper_lanes / lanes)} of lanes`],
    lanes > 0 && ['Overdraw', `${pass.overdraw.toFixed(2)}\u00d7`],
  ];
  return table(['Compute', ''], rows.filter((row) => row !== false));
}

/** @param {PassCount} pass */
function memoryTable({ traffic, bytes_requested: requested, bytes_moved: moved }) {
  const resources = [...traffic].sort((a, b) => b.bytes_moved - a.bytes_moved);
  return table(
    ['Memory', 'asked for', 'moved'],
    [
      ...resources.slice(0, MOST_RESOURCES).map((row) => [
        [h('span', 'name', row.name), ' ', h('small', '', row.role)],
        bytes(row.bytes_requested),
        bytes(row.bytes_moved),
      ]),
      ...(resources.length === 1 ? [] : [[`All ${resources.length}`, bytes(requested), bytes(moved)]]),
    ],
  );
}

/**
 * @param {Method} method
 * @param {PassFacts} pass
 */
function experiments(method, { measured }) {
  if (!measured) return null;
  const [low, high] = measured.interval_ms;
  return h(
    'div',
    'columns',
    block('Experiments', experimentChart(method, [{ kind: 'desk', experiments: measured.experiments }])),
    block('Verdict', [
      h('p', 'figure', ms(measured.time_ms), ' ', h('small', '', `${number(low)}\u2013${number(high)}`), ' ', verdictTag(measured)),
      h('p', 'reason', measured.reason),
      h('ul', 'advice', measured.advice.map((tip) => h('li', '', tip))),
      measured.other_guesses.map((guess) => h('p', 'note', `With ${guess.with}: ${guess.verdict}${guess.cause ? ` (${guess.cause})` : ''}.`)),
    ]),
  );
}

/**
 * All that the report has on one pass.
 * @param {Report} report
 * @param {Method} method
 * @param {PassFacts[]} passes
 * @param {PassFacts} pass
 */
export function passView(report, method, passes, pass) {
  const { counted } = pass;
  return [
    experiments(method, pass),
    counted &&
      h(
        'div',
        'columns',
        block('Compute and memory', [computeTable(counted), memoryTable(counted), h('p', 'note', pass.hypothesis, ' Bytes moved are modelled.')]),
        block('Roofline', roofline(report.roofs, passes, pass)),
      ),
    block('Heat maps', Boolean(pass.maps?.length) && heatMaps(pass)),
    block('Source', annotatedSource(report, pass)),
  ];
}
