import { h, replace, section } from '../ui/dom.js';
import { answer } from './answer.js';
import { dearest, passFacts } from './facts.js';
import { findingsView, rewritesView } from './findings.js';
import { msaaView } from './msaa.js';
import { passView } from './pass.js';
import { timeline } from './timeline.js';

/** @import { Method } from '../study/types.js' */
/** @import { Report } from './types.js' */

/** @param {Report} report */
function circumstances({ assumed, omissions }) {
  return [
    h(
      'dl',
      'assumed',
      assumed.map(({ name, value, option }) => h('div', '', h('dt', 'name', name), h('dd', '', value), h('dd', '', h('code', '', option)))),
    ),
    omissions.map(({ part, reason }) => h('p', 'note', `Left out ${part}: ${reason}.`)),
  ];
}

/**
 * @param {Report} report
 * @param {Method} method
 * @param {HTMLElement} live the section of the live panel
 */
export function reportView(report, method, live) {
  const passes = passFacts(report);
  const detail = h('div');
  const title = h('h2', { id: 'pass-title', class: 'name' });
  /** @param {number} index */
  const showPass = (index) => {
    replace(title, passes.length > 1 ? `Pass ${index + 1}: ${passes[index].name}` : 'The pass');
    replace(detail, passView(report, method, passes, passes[index]));
  };
  const first = passes.indexOf(dearest(passes));
  showPass(first);

  /** @type {[string, HTMLElement | false | undefined][]} */
  const parts = [
    ['Frame', passes.length > 1 && section('frame', 'The frame', timeline(passes, first, showPass))],
    ['Pass', h('section', { id: 'pass', 'aria-labelledby': title.id }, title, detail)],
    ['Live', live],
    ['MSAA', report.msaa && section('msaa', 'What four samples cost', msaaView(report.msaa, Boolean(report.diagnose)))],
    ['Findings', report.check && section('findings', 'Findings', findingsView(report.check.findings, report))],
    ['Rewrites', report.optimize && section('rewrites', 'Proved rewrites', rewritesView(report.optimize))],
    ['Inputs', report.assumed.length + report.omissions.length > 0 && section('assumed', 'What was assumed', circumstances(report))],
  ];
  return [
    answer(report, passes),
    h('nav', { 'aria-label': 'Sections' }, parts.map(([label, part]) => part && h('a', { href: `#${part.id}` }, label))),
    parts.map(([, part]) => part),
  ];
}
