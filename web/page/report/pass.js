import { h, table } from '../ui/dom.js';
import { bytes, count, ms, percent, range } from '../ui/format.js';
import { experimentChart, verdictTag } from '../ui/verdict.js';
import { heatMaps } from './heat.js';
import { roofline } from './roofline.js';
import { annotatedSource } from './source.js';

/** @import { Child } from '../ui/dom.js' */
/** @import { Method, PassResult } from '../study/types.js' */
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
  return table([], rows.filter((row) => row !== false));
}

/** @param {PassCount} pass */
function memoryTable({ traffic, bytes_requested: requested, bytes_moved: moved }) {
  const resources = [...traffic].sort((a, b) => b.bytes_moved - a.bytes_moved);
  return table(
    ['Resource', 'asked for', 'moved'],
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

/** @param {PassResult} pass */
function verdict(pass) {
  return [
    h('p', 'figure', ms(pass.time_ms), ' ', h('small', '', range(pass.interval_ms)), ' ', verdictTag(pass)),
    h('div', 'columns', h('p', 'reason', pass.reason), h('ul', 'advice flush', pass.advice.map((tip) => h('li', '', tip)))),
  ];
}

/**
 * @param {Method} method
 * @param {PassResult} pass
 */
function experiments(method, pass) {
  return [
    experimentChart(method, [{ kind: 'desk', experiments: pass.experiments }]),
    pass.other_guesses.map((guess) => h('p', 'note', `With ${guess.with}: ${guess.verdict}${guess.cause ? ` (${guess.cause})` : ''}.`)),
  ];
}

/**
 * All that the report has on one pass.
 * @param {Report} report
 * @param {Method} method
 * @param {PassFacts[]} passes
 * @param {PassFacts} pass
 */
export function passView(report, method, passes, pass) {
  const { counted, measured } = pass;
  const plot = counted && block('Roofline', roofline(report.roofs, passes, pass));
  const tables = counted && [
    block('Compute', computeTable(counted)),
    block('Memory', [memoryTable(counted), h('p', 'note', pass.hypothesis, ' Bytes moved are modelled.')]),
  ];
  return [
    // A lone pass's verdict is the top of the page.
    measured && passes.length > 1 && verdict(measured),
    h('div', 'columns', measured ? [block('Experiments', experiments(method, measured)), plot, tables] : [h('div', '', tables), plot]),
    block('Heat maps', Boolean(pass.maps?.length) && heatMaps(pass)),
    block('Source', annotatedSource(report, pass)),
  ];
}
