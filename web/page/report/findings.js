import { h } from '../ui/dom.js';
import { baseName, capitalized, ms } from '../ui/format.js';

/** @import { Finding, Optimization, Place, Report } from './types.js' */

const SEVERITIES = ['error', 'warning'];
const MOST_EXCERPT_LENGTH = 200;

/** @param {Partial<Place>} place */
const placeLabel = ({ file, line }) => file && h('span', 'note name', line ? `${baseName(file)}:${line}` : baseName(file));

/**
 * @param {Finding[]} findings
 * @param {Report['sources']} sources
 */
export function findingsView(findings, sources) {
  if (findings.length === 0) return h('p', '', h('code', '', 'matiz check'), ' finds nothing to report.');
  /** @param {Finding} finding */
  const rank = ({ severity }) => SEVERITIES.indexOf(severity) >>> 0;
  return h(
    'ul',
    'entries',
    [...findings].sort((a, b) => rank(a) - rank(b)).map((finding) => {
      const text = Object.hasOwn(sources, finding.file) ? sources[finding.file] : '';
      const excerpt = text.split(/\r\n?|\n/, finding.line)[finding.line - 1]?.trim().slice(0, MOST_EXCERPT_LENGTH);
      return h(
        'li',
        '',
        h('p', 'entry', h('span', `tag is-${finding.severity}`, finding.severity), h('b', '', finding.code), placeLabel(finding)),
        h('p', '', capitalized(finding.message)),
        excerpt && h('pre', '', excerpt),
      );
    }),
  );
}

/** @param {{ file: string, diff: string }} change */
function diffView({ file, diff }) {
  const lines = diff.slice(diff.indexOf('\n@@') + 1).trimEnd().split('\n');
  /** @type {Record<string, string>} */
  const kinds = { '+': 'added', '-': 'removed', '@': 'hunk' };
  return h(
    'div',
    'block',
    h('h3', 'name', baseName(file)),
    h('div', 'listing diff', lines.map((line) => h('code', kinds[line[0]] ?? '', line))),
  );
}

/** @param {Optimization} optimization */
export function rewritesView({ speedup, interval, before_ms: before, after_ms: after, rewrites, diffs }) {
  /** @param {boolean} isAccepted */
  const list = (isAccepted) =>
    h(
      'ul',
      'entries',
      rewrites
        .filter(({ accepted }) => accepted === isAccepted)
        .map((rewrite) =>
          h(
            'li',
            '',
            h('p', 'entry', h('b', '', rewrite.kind), placeLabel(rewrite)),
            rewrite.summary && h('p', '', `${rewrite.summary}.`),
            h('p', 'note', [rewrite.reason, ...rewrite.notes].map((sentence) => `${capitalized(sentence)}. `)),
          ),
        ),
    );
  const dropped = rewrites.filter(({ accepted }) => !accepted).length;
  const range = interval.map((end) => end.toFixed(2)).join(' and ');
  return [
    dropped === rewrites.length
      ? h('p', 'lead', 'No rewrite was proved faster here.')
      : [h('p', 'lead', `${speedup.toFixed(2)} times as fast, between ${range}: from ${ms(before)} to ${ms(after)}.`), list(true)],
    diffs.map(diffView),
    dropped > 0 && h('details', '', h('summary', '', `${dropped} tried and dropped`), list(false)),
  ];
}
