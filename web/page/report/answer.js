// The top of the report: which pass, why, and what to do.

import { deviceLabel } from '../live/result.js';
import { h } from '../ui/dom.js';
import { baseName, count, ms, percent, range } from '../ui/format.js';
import { limitOf } from '../ui/verdict.js';
import { dearest } from './facts.js';

/** @import { PassFacts, Report } from './types.js' */

/** @type {Record<string, string>} */
const LEANINGS = { compute: 'arithmetic', memory: 'memory', both: 'arithmetic or memory' };

/**
 * @param {PassFacts} pass
 * @param {boolean} isAlone
 */
function headline({ name, measured, counted }, isAlone) {
  const subject = isAlone ? 'This pass' : h('span', 'name', `\u201c${name}\u201d`);
  const limit = measured ? limitOf(measured) : counted && LEANINGS[counted.hypothesis.verdict];
  if (!limit) return [subject, isAlone ? ' has no one clear limit.' : ' costs the most, and has no one clear limit.'];
  const kind = measured?.verdict ?? counted?.hypothesis.verdict;
  return [subject, measured ? ' is limited by ' : ' is probably limited by ', h('em', kind, limit), '.'];
}

/**
 * @param {Report} report
 * @param {PassFacts[]} passes
 */
function figures({ optimize, check }, passes) {
  const { measured, counted, share } = dearest(passes);
  const pixels = counted?.size && counted.fragments > 0 ? counted.size[0] * counted.size[1] : 0;
  const findings = check?.findings.length ?? 0;
  const all = [
    measured && [ms(measured.time_ms), passes.length > 1 ? `of ${ms(measured.time_ms / share)} for all passes` : `${range(measured.interval_ms)}\u00a0ms`],
    !measured && passes.length > 1 && [percent(share), 'of the frame\u2019s work'],
    counted && (pixels ? [count(counted.operations / pixels), 'operations a pixel'] : [count(counted.operations), 'operations']),
    optimize && optimize.speedup > 1 && [`${optimize.speedup.toFixed(2)}\u00d7`, h('a', { href: '#rewrites' }, 'as fast, rewritten')],
    findings > 0 && [findings, h('a', { href: '#findings' }, findings === 1 ? 'finding' : 'findings')],
  ];
  return h('dl', 'figures', all.map((figure) => figure && h('div', '', h('dt', '', figure[1]), h('dd', '', figure[0]))));
}

/** @param {Report} report */
function caveat({ diagnose }) {
  const live = h('a', { href: '#live' }, 'Diagnose on this device');
  if (!diagnose) return h('p', 'warning', 'No GPU ran this: it is what the simulator\u2019s counts suggest. ', live, ' to measure it.');
  return (
    diagnose.device.software &&
    h('p', 'warning', 'The times come from a driver that runs on the CPU, and say nothing about a GPU. ', live, ' for real ones.')
  );
}

/**
 * @param {Report} report
 * @param {PassFacts[]} passes
 */
export function answer(report, passes) {
  const pass = dearest(passes);
  const { diagnose, size } = report;
  const circumstances = [
    size?.join('\u00d7'),
    diagnose?.views?.length && `view \u201c${diagnose.views[0].name}\u201d`,
    diagnose ? `at the desk: ${deviceLabel(diagnose.device)}` : 'simulated',
  ];
  return h(
    'header',
    '',
    h('p', 'masthead', h('b', '', 'Matiz'), h('span', 'name', report.input), h('span', 'note', circumstances.filter(Boolean).join(' \u00b7 '))),
    h(
      'div',
      'columns',
      h(
        'div',
        '',
        h('h1', '', headline(pass, passes.length === 1)),
        h('p', 'lead', pass.measured?.reason ?? pass.hypothesis),
        figures(report, passes),
        pass.measured && h('ul', 'advice', pass.measured.advice.map((tip) => h('li', '', tip))),
      ),
      h('div', '', report.picture && h('figure', 'picture', h('img', { src: report.picture, alt: `The picture of ${baseName(report.input)}` })), caveat(report)),
    ),
  );
}
